//! Starts the binary, with a home and a data folder of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use datafusion::parquet::file::metadata::ParquetMetaDataReader;
use tempfile::TempDir;

use crate::client::Client;

/// Runs for hours unless it is stopped.
pub const ENDLESS: &str = "SELECT sum(id % 7) FROM range(100000000000000)";

pub struct Server {
    pub port: u16,
    pub root: TempDir,
    settings: Vec<String>,
    process: Child,
}

pub fn tailgate() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tailgate"))
}

/// Waits for something that is bound to happen. The deadline only keeps a failure from hanging.
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// `$ROOT` in a setting stands for the folder that holds `home`, `data` and `shared`.
    pub fn with(settings: &[&str]) -> Self {
        Self::run(tailgate(), settings)
    }

    /// A write past that size fails, as on a full disk.
    pub fn with_files_up_to(bytes: u64) -> Self {
        let mut shell = Command::new("sh");
        let script = format!(r#"trap '' XFSZ; ulimit -f {}; exec "$0" "$@""#, bytes / 512);
        shell.args(["-c", &script]).arg(tailgate().get_program());
        Self::run(shell, &[])
    }

    fn run(command: Command, settings: &[&str]) -> Self {
        let root = tempfile::tempdir().unwrap();
        ["data", "shared"].into_iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
        fs::write(root.path().join("data/people.csv"), "id,Name\n1,ana\n2,ben\n").unwrap();
        let settings: Vec<_> = settings.iter().map(|it| it.replace("$ROOT", root.path().to_str().unwrap())).collect();
        let (process, port) = spawn(command, &root, &settings);
        Self { port, root, settings, process }
    }

    pub fn kill_and_restart(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        (self.process, self.port) = spawn(tailgate(), &self.root, &self.settings);
    }

    pub fn connect(&self) -> Client {
        Client::open(self.port, &[])
    }

    pub fn connect_as(&self, user: &str) -> Client {
        Client::try_open_as(self.port, user).unwrap()
    }

    pub fn connect_with(&self, configuration: &[(&str, &str)]) -> Client {
        Client::open(self.port, configuration)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), text).unwrap();
    }

    pub fn own_log(&self) -> String {
        fs::read_to_string(self.path("stderr")).unwrap()
    }

    /// The folders and files under the log folder.
    pub fn log_entries(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.path("home/operation_logs")).min_depth(1).into_iter();
        entries.flatten().map(walkdir::DirEntry::into_path).collect()
    }

    /// Sorted.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
    }

    /// The rows that another engine would find in the folder's Parquet files.
    pub fn rows_on_disk(&self, folder: &str) -> u64 {
        let files = self.files(folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == "parquet"));
        let footers =
            files.flat_map(File::open).map(|file| ParquetMetaDataReader::new().parse_and_finish(&file).unwrap());
        footers.map(|footer| footer.file_metadata().num_rows() as u64).sum()
    }

    pub fn staging_folders(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.path("home/warehouse")).into_iter().flatten();
        let staging = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("_tailgate-"));
        staging.map(walkdir::DirEntry::into_path).collect()
    }

    pub fn peak_memory_kib(&self) -> u64 {
        self.process_status("VmHWM")
    }

    pub fn process_status(&self, field: &str) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    pub fn descriptors(&self) -> usize {
        self.open_files().len()
    }

    /// What each descriptor leads to.
    pub fn open_files(&self) -> Vec<PathBuf> {
        let descriptors = fs::read_dir(format!("/proc/{}/fd", self.process.id())).unwrap().flatten();
        descriptors.flat_map(|descriptor| fs::read_link(descriptor.path())).collect()
    }

    pub fn terminate(&self) {
        self.signal("TERM");
    }

    pub fn kill(&self) {
        self.signal("KILL");
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        eventually(|| self.process.try_wait().unwrap())
    }
}

fn spawn(mut command: Command, root: &TempDir, settings: &[String]) -> (Child, u16) {
    command.current_dir(root).args([
        "serve",
        "--port",
        "0",
        "--home",
        "home",
        "--data",
        "data",
        "--set",
        "tailgate.cores=2",
    ]);
    command.args(settings.iter().flat_map(|setting| ["--set", setting]));
    let mut process =
        command.stdout(Stdio::piped()).stderr(File::create(root.path().join("stderr")).unwrap()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let port = line.trim().split_once("jdbc:hive2://localhost:").and_then(|(_, port)| port.parse().ok());
    (process, port.unwrap_or_else(|| panic!("{line}{}", fs::read_to_string(root.path().join("stderr")).unwrap())))
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
        if std::thread::panicking() {
            eprintln!("The server's log:\n{}", self.own_log());
        }
    }
}
