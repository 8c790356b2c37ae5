-- The absolute path of the file in which this version was last seen; null if it was seen elsewhere.
ALTER TABLE versions ADD COLUMN file BLOB;
