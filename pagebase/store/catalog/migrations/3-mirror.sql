-- The copy of the current pages on a BaseX server. At most one row.
CREATE TABLE mirror (
    address TEXT NOT NULL,  -- never with a password
    name TEXT NOT NULL,  -- of the database on the server
    collection TEXT,  -- null for all
    folder TEXT NOT NULL,  -- with the inode, tells this database from a copy of it
    inode TEXT NOT NULL,
    stamp TEXT  -- the state in which the last sync left the server; null until one has finished
);

-- Each sync signs the mirror. One with another signature was written by a copy of this database.
CREATE TABLE mirror_signatures (signature TEXT PRIMARY KEY) WITHOUT ROWID;

-- The server's digest of each version that it was sent. With a stamp, these are all that it holds.
CREATE TABLE mirrored (version INTEGER PRIMARY KEY, digest TEXT NOT NULL);
