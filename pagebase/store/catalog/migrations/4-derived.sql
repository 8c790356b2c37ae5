-- What was computed from one version alone. It is made again when `method` changes.
CREATE TABLE derived (
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    name TEXT NOT NULL,
    method TEXT NOT NULL,
    value BLOB NOT NULL,  -- a zstd frame with a checksum
    UNIQUE (version, name)
);
INSERT INTO derived SELECT version, 'article', method, extract FROM articles;
DROP TABLE articles;
