//! The tables that nobody created: each data file, or folder of them, directly in a data folder.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs, io};

use datafusion::execution::cache::default_cache::DefaultCache;
use datafusion::execution::cache::{Cache, CacheValue};
use datafusion::object_store::path::Path as ObjectPath;
use tokio::task::coop::consume_budget;

use super::definition::{DEFAULT_DATABASE, Format, TableDefinition, TableName};
use super::guard::Guard;
use super::ledger::{Ledger, Snapshot};
use super::listing::{self, DataFile, Extension, Listing, Walk};
use super::parquet::Footers;
use super::reader::Reader;
use super::table::{Described, Files, Table};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::paths::{Paths, unreadable};

const TABLE_CACHE_BYTES: usize = 64 << 20;

pub struct DataFolders {
    paths: Arc<Paths>,
    footers: Arc<Footers>,
    /// Saves inferring columns again. A table is used only if a fresh listing equals the one it was made from.
    tables: DefaultCache<ObjectPath, CachedTable>,
}

/// A file or folder that stands for a table.
pub struct Entry {
    path: PathBuf,
    table: String,
    extension: Extension,
    /// An error for a link that SQL may not follow.
    real_path: Result<PathBuf>,
}

impl Entry {
    pub fn read_only(&self, name: &TableName) -> Error {
        ErrorKind::NotAllowed.error(format!("The table {name} is read-only: it is {self}, in a data folder."))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

impl DataFolders {
    pub fn new(paths: Arc<Paths>, footers: Arc<Footers>) -> Self {
        Self { paths, footers, tables: DefaultCache::new(TABLE_CACHE_BYTES) }
    }

    pub async fn table_names(&self) -> Result<impl Iterator<Item = String>> {
        Ok(self.entries(None).await?.into_iter().filter(|entry| entry.real_path.is_ok()).map(|entry| entry.table))
    }

    /// Every entry that claims the name, sorted by path.
    pub async fn find(&self, name: &TableName) -> Result<Vec<Entry>> {
        if name.database == DEFAULT_DATABASE { self.entries(Some(&name.table)).await } else { Ok(Vec::new()) }
    }

    pub async fn table(
        &self,
        name: &TableName,
        entry: &Entry,
        ledger: &Arc<Ledger>,
        guard: &Guard,
    ) -> Result<Arc<Table>> {
        let root = entry.real_path.clone()?;
        guard.check_paths(std::slice::from_ref(&root)).await?;
        let pin = ledger.pin(&root);
        let mut listing = Walk::new(&self.paths, &pin.snapshot).list(&root).await?;
        guard.check_links(&listing).await?;
        let unknown = listing.files.extract_if(.., |file| file.extension == Extension::Unknown);
        listing.left_out.extend(unknown.map(|file| listing::local_path(&file.object)));

        let location = entry.to_string();
        let key = ObjectPath::from(location.as_str());
        if let Some(CachedTable(described, known)) = self.tables.get(&key)
            && *known == listing
        {
            return Ok(Table::new(described, Files::Listed(Ok(known)), Ok(pin)));
        }

        let format = entry.extension.format().or_else(|| listing.files.iter().find_map(|file| file.extension.format()));
        let Some(format) = format else { bail!(BadFile, "{entry} holds no data file.") };
        listing.check_format(format)?;
        let options: &[&str] = if format == Format::Csv { &["header", "inferschema"] } else { &[] };
        let mut definition = TableDefinition::new(name.clone(), format, location);
        definition.options.extend(options.iter().map(|&option| (option.to_owned(), "true".to_owned())));
        let mut reader = Reader::for_data_folder(&definition, &self.footers)?;
        let notes = reader.complete(&mut definition, &listing.files).await?;
        let (described, listing) = (Described::new(definition, reader, notes), Arc::new(listing));
        self.tables.put(&key, CachedTable(described.clone(), listing.clone()));
        Ok(Table::new(described, Files::Listed(Ok(listing)), Ok(pin)))
    }

    async fn entries(&self, wanted: Option<&str>) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for folder in self.paths.data_folders() {
            let children = match fs::read_dir(folder) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                children => children.map_err(|cause| unreadable(folder, cause))?,
            };
            for child in children {
                consume_budget().await;
                entries.extend(self.entry(child.map_err(|cause| unreadable(folder, cause))?, wanted).await);
            }
        }
        entries.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        Ok(entries)
    }

    /// `None` if the child is no table, or not the wanted one.
    async fn entry(&self, child: fs::DirEntry, wanted: Option<&str>) -> Option<Entry> {
        let name = child.file_name().into_string().ok().filter(|name| !listing::is_hidden(name))?;
        let (stem, extension) = listing::split_name(&name);
        let table = stem.to_lowercase();
        if wanted.is_some_and(|wanted| wanted != table) {
            return None;
        }
        let path = Some(child.path()).filter(|path| self.paths.allows(path))?;
        let real_path = if child.file_type().ok()?.is_symlink() { self.paths.resolve(&path) } else { Ok(path.clone()) };
        if let (None, Ok(real_path)) = (extension.format(), &real_path) {
            let is_data = |file: &DataFile| file.extension.format().is_some();
            // A folder that cannot be listed counts as a table, so that a query on it says why.
            let listing =
                Walk { is_enough: is_data, ..Walk::new(&self.paths, &Snapshot::default()) }.list(real_path).await;
            if listing.is_ok_and(|listing| !listing.files.iter().any(is_data)) {
                return None;
            }
        }
        Some(Entry { path, table, extension, real_path })
    }
}

#[derive(Clone)]
struct CachedTable(Arc<Described>, Arc<Listing>);

impl CacheValue for CachedTable {
    fn size(&self) -> usize {
        const BYTES_PER_FILE_OR_COLUMN: usize = 300;
        (self.1.files.len() + self.1.left_out.len() + self.0.definition.columns.len()) * BYTES_PER_FILE_OR_COLUMN
    }
}
