//! The data files under a location, listed as Hadoop lists them.
//!
//! The system calls are made in place, because handing a small folder to another thread costs more than listing it.
//! A large folder yields to the runtime as it goes, which also lets a cancel stop it.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use datafusion::datasource::file_format::file_compression_type::FileCompressionType;
use datafusion::object_store::ObjectMeta;
use datafusion::object_store::path::Path as ObjectPath;
use percent_encoding::percent_decode_str;
use tokio::task::coop::consume_budget;

use super::definition::Format;
use super::ledger::Snapshot;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::paths::{Paths, unreadable};

/// How the name of a marker starts.
pub const MARKER: &str = "_partition";
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// The `key=value` folders above a file, outermost first and unescaped. `None` is NULL.
pub type Partition = Arc<[(String, Option<String>)]>;

/// Two listings of a file are equal while its size and modification time stay the same.
#[derive(Clone, Debug, PartialEq)]
pub struct DataFile {
    pub object: ObjectMeta,
    pub extension: Extension,
    pub partition: Partition,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// Sorted by path.
    pub files: Vec<DataFile>,
    /// The files that keep partitions in being while they have no rows.
    pub markers: Vec<(PathBuf, Partition)>,
    /// What was passed over that the user may have meant to be read.
    pub left_out: Vec<PathBuf>,
    /// The links that were followed.
    pub links: Vec<PathBuf>,
}

/// How a folder is listed.
pub struct Walk<'a> {
    pub paths: &'a Paths,
    pub snapshot: &'a Snapshot,
    /// Whether every folder is entered, and none is a partition.
    pub is_recursive: bool,
    /// Given the partition folders of one level, it keeps those worth entering.
    pub choose: &'a (dyn Fn(&mut Vec<Folder>) + Sync),
    /// The walk stops at the first file for which this holds.
    pub is_enough: fn(&DataFile) -> bool,
}

pub type Folder = (PathBuf, Partition);

impl<'a> Walk<'a> {
    pub fn new(paths: &'a Paths, snapshot: &'a Snapshot) -> Self {
        Self { paths, snapshot, is_recursive: false, choose: &|_| (), is_enough: |_| false }
    }

    /// `root` is a real path that `paths` allows.
    pub async fn list(&self, root: &Path) -> Result<Listing> {
        let mut listing = Listing::default();
        let metadata = fs::metadata(root).map_err(|cause| unreadable(root, cause))?;
        if !metadata.is_dir() {
            // A file that is named outright is read whatever it is called.
            listing.files.extend(DataFile::new(root, &metadata, Extension::Absent, Partition::default())?);
            return Ok(listing);
        }
        let (mut level, mut linked_folders) = (vec![(root.to_owned(), Partition::default())], HashSet::new());
        while !level.is_empty() && !listing.files.last().is_some_and(self.is_enough) {
            let mut next = Vec::new();
            for folder in level {
                self.enter(&folder, &mut listing, &mut next, &mut linked_folders).await?;
                if listing.files.last().is_some_and(self.is_enough) {
                    break;
                }
            }
            (self.choose)(&mut next);
            level = next;
        }
        listing.files.sort_unstable_by(|left, right| left.object.location.cmp(&right.object.location));
        listing.left_out.sort_unstable();
        listing.markers.sort_unstable();
        listing.links.sort_unstable();
        Ok(listing)
    }

    /// What vanishes meanwhile was deleted by a write that the snapshot does not see, or by another program.
    async fn enter(
        &self,
        (folder, partition): &Folder,
        listing: &mut Listing,
        below: &mut Vec<Folder>,
        linked_folders: &mut HashSet<PathBuf>,
    ) -> Result<()> {
        let entries = match fs::read_dir(folder) {
            Err(cause) if cause.kind() == NotFound => return Ok(()),
            entries => entries.map_err(|cause| unreadable(folder, cause))?,
        };
        for entry in entries {
            consume_budget().await;
            let entry = entry.map_err(|cause| unreadable(folder, cause))?;
            let (name, mut path) = (entry.file_name(), entry.path());
            let name = name.to_string_lossy();
            refuse_table_formats(&name, folder)?;
            let is_marker = name.strip_prefix(MARKER).is_some_and(|rest| rest.starts_with('-') && !rest.contains('='));
            if is_hidden(&name) && !is_marker || self.snapshot.hides(&path) || !self.paths.allows(&path) {
                continue;
            }
            if is_marker {
                listing.markers.push((path, partition.clone()));
                continue;
            }
            if !entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
                let mut metadata = match entry.metadata() {
                    Err(cause) if cause.kind() == NotFound => continue,
                    metadata => metadata.map_err(|cause| unreadable(&path, cause))?,
                };
                if metadata.is_symlink() {
                    listing.links.push(path.clone());
                    path = self.paths.resolve(&path)?;
                    metadata = fs::metadata(&path).map_err(|cause| unreadable(&path, cause))?;
                }
                if !metadata.is_dir() {
                    listing.files.extend(DataFile::new(&path, &metadata, split_name(&name).1, partition.clone())?);
                    if listing.files.last().is_some_and(self.is_enough) {
                        break;
                    }
                    continue;
                }
                if !linked_folders.insert(path.clone()) {
                    bail!(BadFile, "The link {} leads to a folder already read. Remove it.", entry.path().display());
                }
            }
            if self.is_recursive {
                below.push((path, partition.clone()));
            } else if let Some(key_and_value) = parse_partition_folder(&name) {
                below.push((path, partition.iter().cloned().chain([key_and_value]).collect()));
            } else {
                listing.left_out.push(path);
            }
        }
        Ok(())
    }
}

impl Listing {
    /// The path and the partition of every file and marker.
    pub fn entries(&self) -> impl Iterator<Item = (PathBuf, &Partition)> {
        let files = self.files.iter().map(|file| (local_path(&file.object), &file.partition));
        files.chain(self.markers.iter().map(|(path, partition)| (path.clone(), partition)))
    }

    /// Fails if a file's name says that it has another format.
    pub fn check_format(&self, format: Format) -> Result<()> {
        let is_foreign = |named: Format| named != format && (named, format) != (Format::Csv, Format::Text);
        match self.files.iter().find(|file| file.extension.format().is_some_and(is_foreign)) {
            Some(file) => Err(bad_file(
                &file.object,
                format!("its table's format is {}. Keep one format in a folder.", format.name()),
            )),
            None => Ok(()),
        }
    }

    pub fn note(&self) -> Option<String> {
        let first = self.left_out.first()?.display();
        let others =
            if self.left_out.len() > 1 { format!(" and {} more", self.left_out.len() - 1) } else { String::new() };
        Some(format!(
            "Left out {first}{others}: not a data file or a key=value folder. \
             A table created with the option recursiveFileLookup reads everything under its location."
        ))
    }
}

impl DataFile {
    /// `None` for what holds no rows: an empty file, a pipe, a device.
    fn new(path: &Path, metadata: &Metadata, extension: Extension, partition: Partition) -> Result<Option<Self>> {
        if !metadata.is_file() || metadata.len() == 0 {
            return Ok(None);
        }
        let Some(location) = path.to_str().and_then(|path| ObjectPath::parse(path).ok()) else {
            bail!(BadFile, "The name of {path:?} is not printable UTF-8. Rename the file.");
        };
        let last_modified = metadata.modified().map_err(|cause| unreadable(path, cause))?.into();
        let object = ObjectMeta { location, last_modified, size: metadata.len(), e_tag: None, version: None };
        Ok(Some(Self { object, extension, partition }))
    }
}

pub fn local_path(file: &ObjectMeta) -> PathBuf {
    Path::new("/").join(file.location.as_ref())
}

/// `problem` states the fact and, where there is one, the fix.
pub fn bad_file(file: &ObjectMeta, problem: impl std::fmt::Display) -> Error {
    ErrorKind::BadFile.error(format!("Cannot read {}: {problem}", local_path(file).display()))
}

/// What a file's name says of its format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extension {
    Of(Format),
    /// Hive names its files so.
    Absent,
    Unknown,
}

impl Extension {
    pub fn format(self) -> Option<Format> {
        match self {
            Self::Of(format) => Some(format),
            Self::Absent | Self::Unknown => None,
        }
    }
}

/// Splits `Sales.CSV.gz` into `Sales` and CSV. An extension that names no format stays in the stem.
pub fn split_name(name: &str) -> (&str, Extension) {
    let is_codec = |extension: &str| {
        extension.eq_ignore_ascii_case("deflate")
            || extension.parse().is_ok_and(|it: FileCompressionType| it.is_compressed())
    };
    let rest = name.rsplit_once('.').filter(|(_, extension)| is_codec(extension)).map_or(name, |(rest, _)| rest);
    let Some((stem, extension)) = rest.rsplit_once('.') else { return (name, Extension::Absent) };
    let format = match extension.to_ascii_lowercase().as_str() {
        "parquet" => Format::Parquet,
        "csv" | "tsv" => Format::Csv,
        "json" | "jsonl" | "ndjson" => Format::Json,
        _ => return (name, Extension::Unknown),
    };
    (stem, Extension::Of(format))
}

/// Markers, checksums and work in progress. `_key=value` is a partition all the same.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with('_') && !name.contains('=') || name.ends_with("._COPYING_")
}

/// These formats keep deleted rows in their data files, so reading the files alone would give wrong answers.
fn refuse_table_formats(name: &str, folder: &Path) -> Result<()> {
    let format = match name {
        "_delta_log" => "Delta Lake",
        ".hoodie" => "Hudi",
        _ => return Ok(()),
    };
    bail!(Unsupported, "{} is a {format} table, which Tailgate does not read.", folder.display())
}

fn parse_partition_folder(name: &str) -> Option<(String, Option<String>)> {
    let unescape = |text| percent_decode_str(text).decode_utf8().map_or_else(|_| text.to_owned(), String::from);
    let (key, value) = name.split_once('=').filter(|(key, _)| !key.is_empty())?;
    Some((unescape(key), partition_value(Some(value)).map(unescape)))
}

/// As in Hive, an empty value is NULL.
pub fn partition_value(value: Option<&str>) -> Option<&str> {
    value.filter(|value| !value.is_empty() && *value != NULL_PARTITION)
}

/// `year=2024/city=a%2Fb`, escaped as Hive escapes it, and so that no listing hides it.
pub fn folder_of(partition: &[(String, Option<String>)]) -> String {
    let escaped = |text: &str| -> String {
        let is_special = |character: char| character.is_ascii_control() || "\"#%'*/:=?\\{[]^".contains(character);
        text.chars().map(|it| if is_special(it) { format!("%{:02X}", it as u8) } else { it.into() }).collect()
    };
    let level = |(key, value): &(String, Option<String>)| {
        let name = format!("{}={}", escaped(key), value.as_deref().map_or(NULL_PARTITION.into(), escaped));
        if is_hidden(&name) { name.replace('.', "%2E") } else { name }
    };
    Vec::from_iter(partition.iter().map(level)).join("/")
}
