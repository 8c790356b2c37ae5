-- What was extracted from one version alone. It is derived, and made again when `method` changes.
CREATE TABLE articles (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    method TEXT NOT NULL,
    extract BLOB NOT NULL  -- JSON, in zstd
);
