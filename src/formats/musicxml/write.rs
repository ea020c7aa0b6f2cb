//! Scores as MusicXML.
