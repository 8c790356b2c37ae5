-- A version that is stored as its difference from a whole frame of the same page.
CREATE TABLE deltas (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    base INTEGER NOT NULL REFERENCES frames,
    delta BLOB NOT NULL
);
CREATE INDEX deltas_by_base ON deltas (base);

-- How many rows a version took in the segment that it has left; null if that is not known.
ALTER TABLE versions ADD COLUMN row_count INTEGER;

-- `old_size` is how much of `xml_size` is of versions that are no longer current.
ALTER TABLE segments ADD COLUMN old_size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE segments ADD COLUMN last_version INTEGER NOT NULL DEFAULT 0;
UPDATE segments SET last_version = coalesce(
    (
        SELECT min(later.first_version) - 1 FROM segments AS later
        WHERE later.first_version > segments.first_version
    ),
    (SELECT max(number) FROM versions)
);
UPDATE segments SET old_size = (
    SELECT coalesce(sum(versions.xml_size), 0) FROM versions
    WHERE superseded IS NOT NULL AND number BETWEEN first_version AND last_version
);
