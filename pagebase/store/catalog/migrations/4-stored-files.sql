-- The bytes of assets and files, once for each SHA-256.
CREATE TABLE blobs (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    size INTEGER NOT NULL
);

-- One zstd frame for each MiB. Only a blob that a version names is sure to have them all.
CREATE TABLE blob_pieces (
    blob INTEGER NOT NULL REFERENCES blobs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    frame BLOB NOT NULL,
    UNIQUE (blob, number)
);

-- A file's versions tile time as a page's do, and take their numbers from the same sequence.
CREATE TABLE file_versions (
    number INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    collection TEXT NOT NULL REFERENCES collections,
    fetched INTEGER NOT NULL,
    checked INTEGER NOT NULL,
    superseded INTEGER,
    blob INTEGER REFERENCES blobs,  -- null for the mark that a removal leaves
    kind TEXT,  -- asset or file
    content_type TEXT,
    width INTEGER,
    height INTEGER,
    location TEXT,  -- where redirects led
    etag TEXT,
    last_modified TEXT,
    path BLOB,  -- of the file on disk in which it was last seen
    crawl INTEGER  -- that last downloaded it
);
CREATE INDEX file_versions_by_url ON file_versions (url, collection, fetched);
CREATE INDEX file_versions_by_blob ON file_versions (blob);

CREATE TABLE file_checks (
    version INTEGER REFERENCES file_versions ON DELETE CASCADE,
    time INTEGER,
    PRIMARY KEY (version, time)
) WITHOUT ROWID;

-- The original bytes of a page that may also be a file, as a PDF may. Its frame has only the XML.
CREATE TABLE original_blobs (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    blob INTEGER NOT NULL REFERENCES blobs
);
CREATE INDEX original_blobs_by_blob ON original_blobs (blob);

-- The links that --download picked on the page, one a line.
ALTER TABLE walked ADD COLUMN downloads TEXT NOT NULL DEFAULT '';
