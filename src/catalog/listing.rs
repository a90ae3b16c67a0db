//! The data files under a location, listed as Hadoop lists them.
//!
//! The system calls are made in place, because handing a small folder to another thread costs more than listing it.
//! A large folder yields to the runtime as it goes, which also lets a cancel stop it.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use datafusion::datasource::file_format::file_compression_type::FileCompressionType;
use datafusion::object_store::ObjectMeta;
use datafusion::object_store::path::Path as ObjectPath;
use percent_encoding::percent_decode_str;
use tokio::task::coop::consume_budget;

use super::definition::Format;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::paths::{Paths, unreadable};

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
    /// What was passed over that the user may have meant to be read.
    pub left_out: Vec<PathBuf>,
}

impl Listing {
    /// `root` is a real path that `paths` allows. With `recursive`, every folder is entered and none is a partition.
    pub async fn of(paths: &Paths, root: &Path, recursive: bool) -> Result<Self> {
        Self::until(paths, root, recursive, |_| false).await
    }

    /// Stops at the first file for which `is_enough` holds.
    pub async fn until(paths: &Paths, root: &Path, recursive: bool, is_enough: fn(&DataFile) -> bool) -> Result<Self> {
        let mut listing = Self::default();
        let metadata = fs::metadata(root).map_err(|cause| unreadable(root, cause))?;
        if !metadata.is_dir() {
            // A file that is named outright is read whatever it is called.
            listing.files.extend(DataFile::new(root, &metadata, Extension::Absent, Partition::default())?);
            return Ok(listing);
        }

        let mut folders = vec![(root.to_owned(), Partition::default())];
        let mut linked_folders = HashSet::new();
        while let Some((folder, partition)) = folders.pop() {
            for entry in fs::read_dir(&folder).map_err(|cause| unreadable(&folder, cause))? {
                consume_budget().await;
                let entry = entry.map_err(|cause| unreadable(&folder, cause))?;
                let (name, mut path) = (entry.file_name(), entry.path());
                let name = name.to_string_lossy();
                refuse_table_formats(&name, &folder)?;
                if is_hidden(&name) || !paths.allows(&path) {
                    continue;
                }
                let mut metadata = match entry.metadata() {
                    Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => continue,
                    metadata => metadata.map_err(|cause| unreadable(&path, cause))?,
                };
                if metadata.is_symlink() {
                    path = paths.resolve(&path)?;
                    metadata = fs::metadata(&path).map_err(|cause| unreadable(&path, cause))?;
                    if metadata.is_dir() && !linked_folders.insert(path.clone()) {
                        bail!(
                            BadFile,
                            "The link {} leads to a folder already read. Remove it.",
                            entry.path().display()
                        );
                    }
                }

                if !metadata.is_dir() {
                    listing.files.extend(DataFile::new(&path, &metadata, split_name(&name).1, partition.clone())?);
                    if listing.files.last().is_some_and(is_enough) {
                        return Ok(listing);
                    }
                } else if recursive {
                    folders.push((path, partition.clone()));
                } else if let Some(key_and_value) = parse_partition_folder(&name) {
                    folders.push((path, partition.iter().cloned().chain([key_and_value]).collect()));
                } else {
                    listing.left_out.push(path);
                }
            }
        }
        listing.files.sort_unstable_by(|left, right| left.object.location.cmp(&right.object.location));
        listing.left_out.sort_unstable();
        Ok(listing)
    }

    /// Fails if a file's name says that it has another format.
    pub fn check_format(&self, format: Format) -> Result<()> {
        match self.files.iter().find(|file| file.extension.format().is_some_and(|other| other != format)) {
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

/// Splits `Sales.CSV.gz` into `Sales`, CSV and gzip. An extension that names no format stays in the stem.
pub fn split_name(name: &str) -> (&str, Extension, FileCompressionType) {
    let compression = name
        .rsplit_once('.')
        .and_then(|(rest, extension)| Some((rest, extension.parse().ok().filter(FileCompressionType::is_compressed)?)));
    let (rest, compression) = compression.unwrap_or((name, FileCompressionType::UNCOMPRESSED));
    let Some((stem, extension)) = rest.rsplit_once('.') else { return (name, Extension::Absent, compression) };
    let format = match extension.to_ascii_lowercase().as_str() {
        "parquet" => Format::Parquet,
        "csv" | "tsv" => Format::Csv,
        "json" | "jsonl" | "ndjson" => Format::Json,
        _ => return (name, Extension::Unknown, compression),
    };
    (stem, Extension::Of(format), compression)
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
    Some((unescape(key), (!value.is_empty() && value != NULL_PARTITION).then(|| unescape(value))))
}
