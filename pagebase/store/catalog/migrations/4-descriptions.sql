-- What `describe` found in one set of versions. It is derived, and quotes the pages.
CREATE TABLE descriptions (
    pages TEXT PRIMARY KEY,  -- a digest of the versions, the collection and the method
    value BLOB NOT NULL  -- JSON in a zstd frame with a checksum
);
CREATE TRIGGER erase_descriptions AFTER DELETE ON versions BEGIN DELETE FROM descriptions; END;
