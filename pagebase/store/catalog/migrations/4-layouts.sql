-- How a browser showed a version. layouts.py describes both columns.
CREATE TABLE layouts (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    hidden TEXT NOT NULL,
    frame BLOB NOT NULL
);
