//! Column types that SQLite lacks.

use jiff::Timestamp;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::EnumCount;

use crate::records::Estimate;
use crate::score::Demand;

pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        serde_json::to_string(&self.0)
            .map(Into::into)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

impl ToSql for Estimate {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let floats = [self.level]
            .into_iter()
            .chain(self.demands)
            .chain(self.embedding.iter().copied());
        Ok(floats.flat_map(f32::to_le_bytes).collect::<Vec<_>>().into())
    }
}

impl FromSql for Estimate {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let (floats, _) = value.as_blob()?.as_chunks();
        let ([level, demands @ ..], embedding) = floats
            .split_first_chunk::<{ 1 + Demand::COUNT }>()
            .ok_or(FromSqlError::InvalidType)?;
        Ok(Self {
            level: f32::from_le_bytes(*level),
            demands: demands.map(f32::from_le_bytes),
            embedding: embedding.iter().copied().map(f32::from_le_bytes).collect(),
        })
    }
}

pub fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    row.get(column).map(|Json(value)| value)
}

pub fn moment(row: &Row, column: usize) -> rusqlite::Result<Timestamp> {
    let millis = row.get(column)?;
    Timestamp::from_millisecond(millis)
        .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, millis))
}

/// Every row of a query.
pub fn rows<T>(
    db: &Connection,
    query: &str,
    values: impl rusqlite::Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    db.prepare(query)?.query_map(values, read)?.collect()
}
