-- A view is its revisions; the last one is in force. Lists are JSON arrays.
CREATE TABLE view_revisions (
    view TEXT NOT NULL,
    revision INTEGER NOT NULL,
    saved INTEGER NOT NULL,
    language TEXT NOT NULL,
    query TEXT NOT NULL,
    key TEXT NOT NULL,
    description TEXT NOT NULL,
    parameters TEXT NOT NULL,
    reads TEXT NOT NULL,
    collection TEXT,  -- the pages that a stylesheet runs on
    folder TEXT,  -- where a query's imports are looked for
    PRIMARY KEY (view, revision)
);

-- Runs are compared only within a series: the same view, variables and collection.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    view TEXT NOT NULL,
    number INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    variables TEXT NOT NULL,
    collection TEXT,
    time INTEGER NOT NULL,
    last_version INTEGER NOT NULL,  -- the run saw the versions up to this one
    status TEXT NOT NULL,  -- good, accepted or failed
    row_count INTEGER NOT NULL,
    has_rows INTEGER NOT NULL,  -- 0 once they are erased
    problems TEXT NOT NULL,
    profiles BLOB NOT NULL,  -- JSON in a zstd frame: the counts that later runs are checked against
    UNIQUE (view, number),
    FOREIGN KEY (view, revision) REFERENCES view_revisions ON DELETE CASCADE
);

-- See store/run_frames.py.
CREATE TABLE run_frames (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    base INTEGER REFERENCES run_frames DEFERRABLE INITIALLY DEFERRED,
    frame BLOB NOT NULL,
    UNIQUE (run, position)
);
CREATE INDEX run_frames_by_base ON run_frames (base);

CREATE TABLE corrections (
    view TEXT NOT NULL,
    key TEXT NOT NULL,  -- the text of each key column
    cells TEXT NOT NULL,  -- for each column, the new value and the one that it replaced
    hidden INTEGER NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (view, key)
);
