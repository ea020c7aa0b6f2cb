//! Opening, migrating and transactions.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::{StoreError, automatic_backups};

/// A released migration is never edited: add another.
const MIGRATIONS: [&str; 1] = [include_str!("migrations/001_first.sql")];
/// "ETUD", as the first migration sets it.
const APPLICATION_ID: i64 = 0x4554_5544;
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Store {
    pub(super) connection: Connection,
    pub(super) path: PathBuf,
}

impl Store {
    /// Opens the database at `path`, creating or upgrading it if need be.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let folder = path.parent().unwrap_or(path);
        create_private_folder(folder).map_err(|error| StoreError::from_io(error, folder))?;
        let connection =
            Connection::open(path).map_err(|error| StoreError::from_sql(error, path))?;
        let mut store = Self {
            connection,
            path: path.into(),
        };
        store.read(|db| db.busy_timeout(BUSY_TIMEOUT))?;
        if store.version()? < MIGRATIONS.len() {
            store.migrate()?;
        }
        // FULL, because an acknowledged entry must outlast a power cut.
        store.read(|db| db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 4194304"))?;
        Ok(store)
    }

    /// The number of migrations applied. Refuses a database that this version cannot use.
    pub(super) fn version(&self) -> Result<usize, StoreError> {
        let facts = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id";
        let (version, id, tables): (i64, i64, i64) =
            self.read(|db| db.query_row(facts, [], |row| row.try_into()))?;
        match version as usize {
            newer if newer > MIGRATIONS.len() => Err(StoreError::TooNew(self.path.clone())),
            // Starting afresh here would rotate the backups of the lost history away.
            0 if tables == 0 && automatic_backups(&self.path).is_empty() => Ok(0),
            version if version > 0 && id == APPLICATION_ID => Ok(version),
            _ => Err(StoreError::Damaged(self.path.clone())),
        }
    }

    fn migrate(&mut self) -> Result<(), StoreError> {
        // Two first runs at once must not both migrate.
        let lock = File::create(self.path.with_extension("lock"))
            .and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|error| StoreError::from_io(error, &self.path))?;
        if self.version()? == MIGRATIONS.len() {
            return Ok(());
        }
        self.use_wal()?;
        Migrations::new(MIGRATIONS.map(M::up).into())
            .to_latest(&mut self.connection)
            .map_err(|error| match error {
                rusqlite_migration::Error::RusqliteError { err, .. } => {
                    StoreError::from_sql(err, &self.path)
                }
                other => StoreError::Other(self.path.clone(), other.to_string()),
            })
    }

    pub(super) fn use_wal(&self) -> Result<(), StoreError> {
        // SQLite does not wait for readers when it changes the journal mode.
        let busy = |result: &rusqlite::Result<()>| {
            result.as_ref().is_err_and(|error| {
                error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy)
            })
        };
        self.read(|db| {
            let attempts = (0..500).map(|attempt| {
                std::thread::sleep(Duration::from_millis(attempt.min(10)));
                db.pragma_update(None, "journal_mode", "WAL")
            });
            attempts
                .into_iter()
                .find(|result| !busy(result))
                .unwrap_or(Ok(()))
        })
    }

    pub(super) fn read<T>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        query(&self.connection).map_err(|error| self.explain(error))
    }

    /// Does all of `change`, or none of it.
    pub(super) fn write<T>(
        &self,
        change: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.read(|db| {
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let result = change(&transaction)?;
            transaction.commit().map(|()| result)
        })
    }

    fn explain(&self, error: rusqlite::Error) -> StoreError {
        let error = StoreError::from_sql(error, &self.path);
        if matches!(error, StoreError::Damaged(_)) {
            // Closing would otherwise write to the damaged file. If this fails, the damage is still the news.
            let _ = self
                .connection
                .set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        }
        error
    }

    /// Changes whenever another connection has written.
    pub fn outside_changes(&self) -> Result<i64, StoreError> {
        self.read(|db| db.pragma_query_value(None, "data_version", |row| row.get(0)))
    }

    /// Reads the whole database to see that it is intact.
    pub fn check(&self) -> Result<(), StoreError> {
        let verdict: String =
            self.read(|db| db.pragma_query_value(None, "integrity_check", |row| row.get(0)))?;
        if verdict == "ok" {
            Ok(())
        } else {
            Err(StoreError::Damaged(self.path.clone()))
        }
    }
}

/// The log holds private notes, so a new folder is for its owner alone.
pub(super) fn create_private_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
