//! The lasting state: a SQLite database in the home folder, under migrations.
//!
//! Invariant: records hold only text, so nothing here knows Arrow, and no library's upgrade changes what is stored.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;

use dashmap::DashMap;
use sqlx::migrate::MigrateError;
use sqlx::pool::PoolConnection;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, FromRow, Sqlite, SqlitePool};

use crate::error::{Error, ErrorKind, Result, bail};

const MAX_REMEMBERED_LOOKUPS: usize = 16_384;

/// A row of `databases`. The migrations say what each field holds.
#[derive(Clone, Debug, Default, PartialEq, FromRow)]
pub struct DatabaseRecord {
    pub name: String,
    pub owner: String,
    pub comment: Option<String>,
    pub properties: String,
}

/// A row of `tables`.
#[derive(Clone, Debug, Default, PartialEq, FromRow)]
pub struct TableRecord {
    pub database_name: String,
    pub name: String,
    pub owner: String,
    pub comment: Option<String>,
    pub format: String,
    pub location: String,
    pub columns: String,
    pub partition_columns: String,
    pub options: String,
    pub properties: String,
}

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

    /// Returns false if there is no such database. Without `cascade`, one that has tables is an error.
    pub async fn delete_database(&self, name: &str, cascade: bool) -> Result<bool> {
        let mut connection = self.connection_to_change_tables().await?;
        let mut transaction = connection.begin().await?;
        let tables = sqlx::query("DELETE FROM tables WHERE database_name = $1").bind(name);
        if tables.execute(&mut *transaction).await?.rows_affected() > 0 && !cascade {
            transaction.rollback().await?;
            bail!(DatabaseNotEmpty, "The database {name} still has tables. Drop them first, or add CASCADE.");
        }
        let deleted =
            sqlx::query("DELETE FROM databases WHERE name = $1").bind(name).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(deleted.rows_affected() > 0)
    }

    /// Sorted.
    pub async fn table_names(&self, database: &str) -> Result<Vec<String>> {
        let select = sqlx::query_scalar("SELECT name FROM tables WHERE database_name = $1 ORDER BY name");
        Ok(select.bind(database).fetch_all(&self.pool).await?)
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

    /// Returns false if the name is taken. The table's database must exist.
    pub async fn insert_table(&self, table: &TableRecord) -> Result<bool> {
        let insert = sqlx::query(
            "INSERT INTO tables
                 (database_name, name, owner, comment, format, location, columns, partition_columns, options, properties)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING",
        )
        .bind(&table.database_name)
        .bind(&table.name)
        .bind(&table.owner)
        .bind(&table.comment)
        .bind(&table.format)
        .bind(&table.location)
        .bind(&table.columns)
        .bind(&table.partition_columns)
        .bind(&table.options)
        .bind(&table.properties);
        match insert.execute(&mut *self.connection_to_change_tables().await?).await {
            Err(sqlx::Error::Database(cause)) if cause.is_foreign_key_violation() => {
                bail!(DatabaseNotFound, "The database {} was dropped meanwhile.", table.database_name)
            }
            inserted => Ok(inserted?.rows_affected() > 0),
        }
    }

    /// Returns false if there is no such table.
    pub async fn delete_table(&self, database: &str, name: &str) -> Result<bool> {
        let delete = sqlx::query("DELETE FROM tables WHERE database_name = $1 AND name = $2").bind(database).bind(name);
        Ok(delete.execute(&mut *self.connection_to_change_tables().await?).await?.rows_affected() > 0)
    }

    /// Forgets lookups before the change and not after, because a caller that is canceled may still commit.
    async fn connection_to_change_tables(&self) -> Result<PoolConnection<Sqlite>> {
        let connection = self.pool.acquire().await?;
        self.lookups.clear();
        Ok(connection)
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
    async fn remembered_lookups_follow_every_change() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).await.unwrap();
        let table = TableRecord { database_name: "d".into(), name: "t".into(), ..Default::default() };
        assert_eq!(store.insert_table(&table).await.unwrap_err().kind(), ErrorKind::DatabaseNotFound);
        assert_eq!(store.insert_database(&DatabaseRecord { name: "d".into(), ..Default::default() }).await, Ok(true));

        assert_eq!(store.table("d", "t").await, Ok(None));
        assert_eq!(store.insert_table(&table).await, Ok(true));
        assert_eq!(store.insert_table(&table).await, Ok(false));
        assert_eq!(store.delete_database("d", false).await.unwrap_err().kind(), ErrorKind::DatabaseNotEmpty);
        assert_eq!(store.table("d", "t").await, Ok(Some(Arc::new(table))));
        assert_eq!(store.delete_database("d", true).await, Ok(true));
        assert_eq!(store.table("d", "t").await, Ok(None));
    }
}
