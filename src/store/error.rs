//! What can go wrong with the database, and what to do about it.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

use super::automatic_backups;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{} is damaged, and has been left as it is. {}", .0.display(), way_back(.0))]
    Damaged(PathBuf),
    #[error("{} was written by a newer Etude, and has been left as it is. Update Etude to open it", .0.display())]
    TooNew(PathBuf),
    #[error("cannot save to {}: the disk is full. Free some space and try again", .0.display())]
    DiskFull(PathBuf),
    #[error("cannot write to {}. Check that its folder is not read-only and that the disk has room", .0.display())]
    Unwritable(PathBuf),
    #[error("cannot write to {}: another program has it locked", .0.display())]
    Busy(PathBuf),
    #[error("{} is not an intact Etude backup", .0.display())]
    NotABackup(PathBuf),
    #[error("{} is already there and is not a backup; choose another name", .0.display())]
    InTheWay(PathBuf),
    #[error("there is no {0} {1}")]
    Missing(&'static str, i64),
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, std::io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Other(PathBuf, String),
}

impl StoreError {
    /// Whether the same write may work later.
    pub fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::DiskFull(_) | Self::Unwritable(_) | Self::Busy(_)
        )
    }
    pub(super) fn from_sql(error: rusqlite::Error, path: &Path) -> Self {
        let path = path.to_owned();
        match (error.sqlite_error_code(), &error) {
            (Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase), _)
            | (_, rusqlite::Error::FromSqlConversionFailure(..)) => Self::Damaged(path),
            (Some(ErrorCode::DiskFull), _) => Self::DiskFull(path),
            (Some(ErrorCode::DatabaseBusy), _) => Self::Busy(path),
            (
                Some(
                    ErrorCode::ReadOnly
                    | ErrorCode::CannotOpen
                    | ErrorCode::PermissionDenied
                    | ErrorCode::SystemIoFailure,
                ),
                _,
            ) => Self::Unwritable(path),
            _ => Self::Other(path, error.to_string()),
        }
    }

    pub(super) fn from_io(error: std::io::Error, path: &Path) -> Self {
        use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, StorageFull};
        match error.kind() {
            StorageFull => Self::DiskFull(path.into()),
            PermissionDenied | ReadOnlyFilesystem => Self::Unwritable(path.into()),
            _ => Self::Io(path.into(), error),
        }
    }
}

fn way_back(database: &Path) -> String {
    match automatic_backups(database).last() {
        Some(newest) => format!(
            "To go back to the latest automatic backup, run: etude restore \"{}\"",
            newest.display()
        ),
        None => "Restore a backup with `etude restore FILE`, or move the file away to start afresh"
            .into(),
    }
}
