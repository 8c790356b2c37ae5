-- JSON: the text of each imported module, by its path. Null where format 3 left them on disk.
ALTER TABLE view_revisions ADD COLUMN modules TEXT;
UPDATE view_revisions SET modules = '{}' WHERE folder IS NULL;

-- What each file or table was last given, which an export of another series is checked against.
CREATE TABLE exports (
    target TEXT PRIMARY KEY,  -- never with a password
    run INTEGER REFERENCES runs ON DELETE SET NULL,  -- null for one that was not recorded
    size INTEGER,  -- of a file, to notice that something else has written it
    profile TEXT NOT NULL  -- JSON: the run's counts
) WITHOUT ROWID;

-- The series whose run of one time a target was given. Runs --as-of a time share that time.
CREATE TABLE appended (
    target TEXT NOT NULL,
    time INTEGER NOT NULL,
    series TEXT NOT NULL,  -- JSON: the view, its variables and the collection
    PRIMARY KEY (target, time, series)
) WITHOUT ROWID;
