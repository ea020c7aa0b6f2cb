//! Etude, a practice companion for piano students.

pub mod score;
