//! Backups, which are whole copies of the database, and the way back from them.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::open::create_private_folder;
use super::{Store, StoreError};

/// One is made on each day of use.
const BACKUPS_KEPT: usize = 7;

fn backup_folder(database: &Path) -> PathBuf {
    database.with_file_name("backups")
}

/// Oldest first.
pub fn automatic_backups(database: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(backup_folder(database))
        .into_iter()
        .flatten()
        .flatten();
    let is_automatic = |name: &str| name.starts_with("daily-") && name.ends_with(".db");
    let mut backups: Vec<_> = files
        .filter(|file| file.file_name().to_str().is_some_and(is_automatic))
        .map(|file| file.path())
        .collect();
    backups.sort();
    backups
}

impl Store {
    /// Writes a copy to `file`, which may be an older backup but nothing else.
    pub fn back_up(&self, file: &Path) -> Result<(), StoreError> {
        let is_database = fs::canonicalize(file).ok() == fs::canonicalize(&self.path).ok();
        if fs::metadata(file).is_ok_and(|about| about.len() > 0)
            && (is_database || Self::open_backup(file).is_err())
        {
            return Err(StoreError::InTheWay(file.into()));
        }
        let failed = |error| StoreError::from_io(error, file);
        let folder = std::path::absolute(file)
            .map_err(failed)?
            .with_file_name("");
        let partial = tempfile::Builder::new()
            .prefix(".partial-")
            .tempfile_in(folder)
            .map_err(failed)?;
        self.connection
            .execute(
                "VACUUM INTO CAST(? AS TEXT)",
                [partial.path().as_os_str().as_encoded_bytes()],
            )
            .map_err(|error| match StoreError::from_sql(error, file) {
                StoreError::Damaged(_) => StoreError::Damaged(self.path.clone()),
                other => other,
            })?;
        partial.as_file().sync_all().map_err(failed)?;
        partial
            .persist(file)
            .map(drop)
            .map_err(|error| failed(error.error))
    }

    /// Makes today's automatic backup if there is none, and lets the oldest go.
    pub fn back_up_daily(&self, now: Timestamp) -> Result<(), StoreError> {
        let folder = backup_folder(&self.path);
        let file = folder.join(format!("daily-{}.db", now.strftime("%F")));
        if file.exists() {
            return Ok(());
        }
        create_private_folder(&folder).map_err(|error| StoreError::from_io(error, &folder))?;
        self.back_up(&file)?;
        let mut too_old = automatic_backups(&self.path)
            .into_iter()
            .rev()
            .skip(BACKUPS_KEPT);
        too_old.try_for_each(|old| {
            fs::remove_file(&old).map_err(|error| StoreError::from_io(error, &old))
        })
    }

    fn open_backup(file: &Path) -> Result<Self, StoreError> {
        fs::metadata(file).map_err(|error| StoreError::Io(file.into(), error))?;
        let connection = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)
            .map_err(|_| StoreError::NotABackup(file.into()))?;
        let backup = Self {
            connection,
            path: file.into(),
        };
        match backup.version() {
            Ok(1..) if backup.check().is_ok() => Ok(backup),
            Err(too_new @ StoreError::TooNew(_)) => Err(too_new),
            _ => Err(StoreError::NotABackup(file.into())),
        }
    }
}

/// Replaces the database with a backup. Returns where the database that it replaces is now kept.
pub fn restore(
    database: &Path,
    file: &Path,
    now: Timestamp,
) -> Result<Option<PathBuf>, StoreError> {
    Store::open_backup(file)?;
    let folder = backup_folder(database);
    create_private_folder(&folder).map_err(|error| StoreError::from_io(error, &folder))?;
    let kept = database.exists().then(|| {
        folder.join(format!(
            "before-restore-{}.db",
            now.strftime("%F-%H%M%S%.3f")
        ))
    });
    if let Some(kept) = &kept {
        match Store::open(database).and_then(|current| current.back_up(kept)) {
            Err(StoreError::Damaged(_) | StoreError::TooNew(_)) => move_aside(database, kept)?,
            other => other?,
        }
    }
    // SQLite copies in one transaction, which other open connections see whole or not at all.
    let copy = || {
        let mut connection = Connection::open(database)?;
        connection
            .restore(MAIN_DB, file, None::<fn(rusqlite::backup::Progress)>)
            .map(|()| connection)
    };
    let connection = copy().map_err(|error| StoreError::from_sql(error, database))?;
    Store {
        connection,
        path: database.into(),
    }
    .use_wal()?;
    Store::open(database).map(|_| kept)
}

fn move_aside(database: &Path, kept: &Path) -> Result<(), StoreError> {
    let mut present = ["db-wal", "db-shm", "db"]
        .into_iter()
        .filter(|ending| database.with_extension(ending).exists());
    present
        .try_for_each(|ending| {
            fs::rename(database.with_extension(ending), kept.with_extension(ending))
        })
        .map_err(|error| StoreError::from_io(error, database))
}
