-- Times are milliseconds since 1970, UTC. Columns that hold JSON say so.
PRAGMA application_id = 0x45545544;

-- Copies of the learner's files, compressed with zstd.
CREATE TABLE files (
    sha256 TEXT PRIMARY KEY,
    bytes  BLOB NOT NULL
) STRICT;

CREATE TABLE pieces (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    composer   TEXT NOT NULL,
    opus       TEXT NOT NULL,
    collection TEXT NOT NULL,
    work       TEXT NOT NULL,
    origin     TEXT NOT NULL, -- JSON
    path       TEXT,
    removed    INTEGER NOT NULL,
    sha256     TEXT REFERENCES files,
    recipe     TEXT NOT NULL  -- JSON: how the file becomes this piece's score
) STRICT;
CREATE INDEX pieces_by_file ON pieces (sha256);

-- Worked out from the score, and again whenever `version` is out of date.
CREATE TABLE analyses (
    piece     TEXT PRIMARY KEY REFERENCES pieces,
    version   TEXT NOT NULL,
    estimate  BLOB NOT NULL,  -- little-endian floats: level, demands, embedding
    lowest    INTEGER NOT NULL,
    highest   INTEGER NOT NULL,
    signature TEXT NOT NULL
) STRICT;

CREATE TABLE fingerprints (
    piece TEXT PRIMARY KEY REFERENCES pieces,
    bytes BLOB NOT NULL
) STRICT;

-- From here on, `piece` may also name a built-in or catalogue piece, which has no row above.
CREATE TABLE marks (
    piece TEXT PRIMARY KEY,
    marks TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE takes (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    at       INTEGER NOT NULL,
    piece    TEXT,
    mode     TEXT NOT NULL, -- JSON
    passage  TEXT NOT NULL, -- JSON
    seconds  REAL NOT NULL,
    notes    INTEGER NOT NULL,
    estimate BLOB,          -- of free play, as in analyses
    measured TEXT NOT NULL, -- JSON
    finished INTEGER NOT NULL
) STRICT;

-- The raw playing, written as it comes: for each event, microseconds from the take's start
-- (8 bytes, little-endian) and a 3-byte MIDI message.
CREATE TABLE take_events (
    id     INTEGER PRIMARY KEY,
    take   INTEGER NOT NULL REFERENCES takes ON DELETE CASCADE,
    events BLOB NOT NULL
) STRICT;
CREATE INDEX take_events_by_take ON take_events (take);

CREATE TABLE log (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    at      INTEGER NOT NULL,
    piece   TEXT,
    minutes REAL NOT NULL,
    rating  INTEGER CHECK (rating BETWEEN 1 AND 5),
    mood    TEXT NOT NULL, -- JSON
    note    TEXT NOT NULL,
    bars    TEXT NOT NULL, -- JSON
    bpm     INTEGER,
    take    INTEGER REFERENCES takes ON DELETE SET NULL
) STRICT;

CREATE TABLE preferences (
    only_row    INTEGER PRIMARY KEY CHECK (only_row = 1),
    preferences TEXT NOT NULL -- JSON
) STRICT;
