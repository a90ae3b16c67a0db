//! The lasting state: a SQLite database in the home folder, under migrations.
//!
//! Invariant: records hold only text, so nothing here knows Arrow, and no library's upgrade changes what is stored.

mod records;

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;

use dashmap::DashMap;
use serde_json::json;
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, SqlitePool};

pub use self::records::{Change, DatabaseRecord, GarbageRecord, TableRecord, WriteRecord};
use crate::error::{Error, ErrorKind, Result, bail};

const MAX_REMEMBERED_LOOKUPS: usize = 16_384;
/// How far SQLite's thread reads ahead. With few, a long listing is mostly one thread waking the other.
const BUFFERED_ROWS: usize = 4096;

/// Answers to [`Store::table`], by database and name, the negative ones too.
type Lookups = DashMap<(String, String), Option<Arc<TableRecord>>>;

#[derive(Clone, Debug)]
pub struct Store {
    /// Has one connection, so holding it keeps every other reader and writer out.
    pool: SqlitePool,
    /// Spares each statement a trip to SQLite's thread. Changed only while the connection is held.
    lookups: Arc<Lookups>,
    /// Keeps out a second process, whose writes `lookups` would miss.
    lock: Arc<File>,
}

impl Store {
    /// Opens the database in `home`, creating or upgrading it as needed.
    pub async fn open(home: &Path) -> Result<Self> {
        let path = home.join("catalog.db");
        let failed = |cause: &dyn std::fmt::Display| Error::io(format!("open the catalog {}", path.display()), cause);

        let lock = File::create(home.join("catalog.lock")).map_err(|cause| failed(&cause))?;
        lock.try_lock().map_err(|cause| match cause {
            TryLockError::WouldBlock => failed(&"another Tailgate is using it; stop that one, or pass another --home"),
            TryLockError::Error(cause) => failed(&cause),
        })?;
        let options = SqliteConnectOptions::new()
            .filename(&path)
            .create_if_missing(true)
            .row_buffer_size(BUFFERED_ROWS)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full);
        let pool = SqlitePoolOptions::new().max_connections(1).test_before_acquire(false);
        let pool = pool.connect_with(options).await.map_err(|cause| failed(&cause))?;

        match sqlx::migrate!("src/store/migrations/sqlite").run(&pool).await {
            Ok(()) => Ok(Self { pool, lookups: Arc::default(), lock: Arc::new(lock) }),
            Err(MigrateError::VersionMissing(version)) => bail!(
                Unsupported,
                "the catalog {} has format version {version}, written by a newer Tailgate; upgrade, or pass another --home",
                path.display()
            ),
            Err(cause) => Err(failed(&cause)),
        }
    }

    /// Waits for the call in progress, then lets another process open the database.
    pub async fn close(&self) {
        self.pool.close().await;
        // Should this fail, the lock goes with the last clone of the store.
        self.lock.unlock().ok();
    }

    /// Sorted by name.
    pub async fn databases(&self) -> Result<Vec<DatabaseRecord>> {
        Ok(sqlx::query_as("SELECT * FROM databases ORDER BY name").fetch_all(&self.pool).await?)
    }

    pub async fn database(&self, name: &str) -> Result<Option<DatabaseRecord>> {
        Ok(sqlx::query_as("SELECT * FROM databases WHERE name = $1").bind(name).fetch_optional(&self.pool).await?)
    }

    /// Returns false if the name is taken.
    pub async fn insert_database(&self, database: &DatabaseRecord) -> Result<bool> {
        let insert = sqlx::query(
            "INSERT INTO databases (name, owner, comment, properties) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(&database.name).bind(&database.owner).bind(&database.comment);
        Ok(insert.bind(&database.properties).execute(&self.pool).await?.rows_affected() > 0)
    }

    /// Each one's name, kind and comment, sorted.
    pub async fn table_names(&self, database: &str) -> Result<Vec<(String, String, Option<String>)>> {
        let select = sqlx::query_as("SELECT name, kind, comment FROM tables WHERE database_name = $1 ORDER BY name");
        Ok(select.bind(database).fetch_all(&self.pool).await?)
    }

    /// Each one's name and columns.
    pub async fn table_columns(&self, database: &str) -> Result<Vec<(String, String)>> {
        let select = sqlx::query_as("SELECT name, columns FROM tables WHERE database_name = $1");
        Ok(select.bind(database).fetch_all(&self.pool).await?)
    }

    /// Sorted by name.
    pub async fn tables(&self, database: &str) -> Result<Vec<TableRecord>> {
        let select = sqlx::query_as("SELECT * FROM tables WHERE database_name = $1 ORDER BY name");
        Ok(select.bind(database).fetch_all(&self.pool).await?)
    }

    /// Each table's database and location, and whether it is managed. Managed ones come first, and then the oldest.
    pub async fn table_locations(&self) -> Result<Vec<(String, String, bool)>> {
        let select =
            "SELECT database_name, location, kind = 'managed' FROM tables WHERE kind <> 'view' ORDER BY 3 DESC, id";
        Ok(sqlx::query_as(select).fetch_all(&self.pool).await?)
    }

    /// Those whose location is this one, holds it or lies in it.
    pub async fn tables_around(&self, location: &str) -> Result<Vec<TableRecord>> {
        // The character after the slash is the zero.
        let inside = sqlx::query_as("SELECT * FROM tables WHERE location >= $1 || '/' AND location < $1 || '0'");
        let mut tables = inside.bind(location).fetch_all(&self.pool).await?;
        for holder in Path::new(location).ancestors().filter_map(Path::to_str).filter(|holder| !holder.is_empty()) {
            let select = sqlx::query_as("SELECT * FROM tables WHERE location = $1").bind(holder);
            tables.extend(select.fetch_all(&self.pool).await?);
        }
        Ok(tables)
    }

    pub async fn table_by_id(&self, id: Option<i64>) -> Result<Option<TableRecord>> {
        Ok(sqlx::query_as("SELECT * FROM tables WHERE id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    pub async fn table(&self, database: &str, name: &str) -> Result<Option<Arc<TableRecord>>> {
        let key = (database.to_owned(), name.to_owned());
        if let Some(remembered) = self.lookups.get(&key) {
            return Ok(remembered.clone());
        }
        let mut connection = self.pool.acquire().await?;
        let select = sqlx::query_as("SELECT * FROM tables WHERE database_name = $1 AND name = $2");
        let table = select.bind(database).bind(name).fetch_optional(&mut *connection).await?.map(Arc::new);
        if self.lookups.len() >= MAX_REMEMBERED_LOOKUPS {
            self.lookups.clear();
        }
        self.lookups.insert(key, table.clone());
        Ok(table)
    }

    pub async fn writes(&self) -> Result<Vec<WriteRecord>> {
        Ok(sqlx::query_as("SELECT * FROM writes").fetch_all(&self.pool).await?)
    }

    pub async fn put_write(&self, write: &WriteRecord) -> Result<()> {
        let mut connection = self.pool.acquire().await?;
        let mut transaction = connection.begin().await?;
        sqlx::query("DELETE FROM writes WHERE id = $1").bind(&write.id).execute(&mut *transaction).await?;
        let insert = sqlx::query("INSERT INTO writes (id, folder, owns_folder) VALUES ($1, $2, $3)");
        insert.bind(&write.id).bind(&write.folder).bind(write.owns_folder).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn garbage(&self) -> Result<Vec<GarbageRecord>> {
        Ok(sqlx::query_as("SELECT * FROM garbage").fetch_all(&self.pool).await?)
    }

    pub async fn forget_garbage(&self, paths: &[String]) -> Result<()> {
        let delete = sqlx::query("DELETE FROM garbage WHERE path IN (SELECT value FROM json_each($1))");
        Ok(delete.bind(json!(paths).to_string()).execute(&self.pool).await.map(drop)?)
    }

    /// On disk when it returns.
    pub async fn apply(&self, change: &Change) -> Result<()> {
        let mut connection = self.pool.acquire().await?;
        // Before the change and not after, because a caller that is canceled may still commit.
        if change.table.is_some() || !change.removed_tables.is_empty() {
            self.lookups.clear();
        }
        let mut transaction = connection.begin().await?;
        let mut statements = Vec::new();
        let removed = change.removed_tables.iter().copied().chain(change.table.as_ref().and_then(|table| table.id));
        statements.extend(removed.map(|id| sqlx::query("DELETE FROM tables WHERE id = $1").bind(id)));
        statements.extend(change.table.iter().map(|table| {
            let insert = sqlx::query(
                "INSERT INTO tables (id, database_name, name, kind, owner, comment, format, location, columns,
                     partition_columns, options, properties, details)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
            );
            let insert = insert.bind(table.id).bind(&table.database_name).bind(&table.name).bind(&table.kind);
            let insert = insert.bind(&table.owner).bind(&table.comment).bind(&table.format).bind(&table.location);
            let insert = insert.bind(&table.columns).bind(&table.partition_columns).bind(&table.options);
            insert.bind(&table.properties).bind(&table.details)
        }));
        statements.extend(
            change.removed_database.iter().map(|it| sqlx::query("DELETE FROM databases WHERE name = $1").bind(it)),
        );
        statements
            .extend(change.finished_write.iter().map(|id| sqlx::query("DELETE FROM writes WHERE id = $1").bind(id)));
        if !change.garbage.is_empty() {
            let rows = Vec::from_iter(change.garbage.iter().map(|it| (&it.path, &it.folder, &it.stamp)));
            let insert =
                "INSERT OR REPLACE INTO garbage SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each($1)";
            statements.push(sqlx::query(insert).bind(json!(rows).to_string()));
        }
        for statement in statements {
            statement.execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        match cause {
            sqlx::Error::PoolClosed => ErrorKind::ShuttingDown.error("The server is shutting down."),
            cause => Self::io("use the catalog", cause),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn one_process_at_a_time_opens_a_home() {
        let home = tempfile::tempdir().unwrap();
        let first = Store::open(home.path()).await.unwrap();
        assert!(Store::open(home.path()).await.unwrap_err().message().contains("another Tailgate is using it"));
        first.close().await;
        assert_eq!(Store::open(home.path()).await.unwrap().databases().await.unwrap()[0].name, "default");
    }

    #[tokio::test]
    async fn a_newer_catalog_is_refused() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).await.unwrap();
        let upgrade = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                       VALUES (9999, 'future', TRUE, x'00', 0)";
        sqlx::query(upgrade).execute(&store.pool).await.unwrap();
        store.close().await;
        let error = Store::open(home.path()).await.unwrap_err();
        assert!(error.message().contains("format version 9999, written by a newer Tailgate"), "{error}");
    }

    #[tokio::test]
    async fn a_table_of_the_first_format_becomes_an_external_one() {
        let home = tempfile::tempdir().unwrap();
        let options = SqliteConnectOptions::new().filename(home.path().join("catalog.db")).create_if_missing(true);
        let pool = SqlitePool::connect_with(options).await.unwrap();
        sqlx::migrate!("src/store/migrations/sqlite").run_to(1, &pool).await.unwrap();
        let insert =
            "INSERT INTO tables VALUES (7, 'default', 't', 'ana', NULL, 'csv', '/data/t', '{}', '[]', '{}', '{}')";
        sqlx::query(insert).execute(&pool).await.unwrap();
        pool.close().await;

        let table = Store::open(home.path()).await.unwrap().table("default", "t").await.unwrap().unwrap();
        assert_eq!((table.id, &*table.kind, &*table.location, &*table.details), (Some(7), "external", "/data/t", "{}"));
    }

    #[tokio::test]
    async fn remembered_lookups_follow_every_change() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).await.unwrap();
        let table = TableRecord { database_name: "d".into(), name: "t".into(), ..Default::default() };
        store.insert_database(&DatabaseRecord { name: "d".into(), ..Default::default() }).await.unwrap();

        assert_eq!(store.table("d", "t").await, Ok(None));
        store.apply(&Change { table: Some(table.clone()), ..Change::default() }).await.unwrap();
        assert_eq!(store.table("d", "t").await, Ok(Some(Arc::new(TableRecord { id: Some(1), ..table }))));
        store.apply(&Change { removed_tables: vec![1], ..Change::default() }).await.unwrap();
        assert_eq!(store.table("d", "t").await, Ok(None));
    }
}
