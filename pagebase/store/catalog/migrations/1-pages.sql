CREATE TABLE state (generation INTEGER NOT NULL);  -- counts writes, so readers can cache
INSERT INTO state VALUES (0);

CREATE TABLE collections (name TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    collection TEXT NOT NULL REFERENCES collections,
    UNIQUE (url, collection)
);

CREATE TABLE versions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    page INTEGER NOT NULL REFERENCES pages,
    fetched INTEGER NOT NULL,
    checked INTEGER NOT NULL,
    superseded INTEGER,
    status INTEGER,
    content_type TEXT,
    kind TEXT,
    fingerprint BLOB,
    digest BLOB,
    size INTEGER,
    xml_size INTEGER
);
CREATE INDEX versions_by_page ON versions (page, fetched);

-- When a version was seen again. An older capture added later may fall between two of these.
CREATE TABLE checks (
    version INTEGER REFERENCES versions ON DELETE CASCADE,
    time INTEGER,
    PRIMARY KEY (version, time)
) WITHOUT ROWID;

CREATE TABLE frames (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    frame BLOB NOT NULL
);

CREATE TABLE segments (
    first_version INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    xml_size INTEGER NOT NULL,
    slots BLOB NOT NULL  -- the version in each slot as a little-endian int64; 0 if unused
);
