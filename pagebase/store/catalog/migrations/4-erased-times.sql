-- From here on `generation` is random, so that two databases never share one.
UPDATE state SET generation = random();

-- A collection cannot be read as of a time before `until`: `compact` erased pages of that time.
CREATE TABLE erased_times (collection TEXT PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID;

-- Format 3 did not record this. But version numbers are never reused, so a gap shows an erasure.
-- Erased versions ended before the earliest end that is left. They also ended by the first version
-- that is left of their page; or, if the whole page went, by the next version, or at least by now.
INSERT INTO erased_times
WITH
    numbering (has_gaps, has_lost_pages) AS (
        SELECT
            seq > (SELECT count(*) FROM versions),
            seq > (SELECT coalesce(max(number), 0) FROM versions)
                OR (SELECT max(id) > count(*) FROM pages)
        FROM sqlite_sequence WHERE name = 'versions'
    ),
    now (moment) AS (SELECT CAST((julianday('now') - 2440587.5) * 86400e6 AS INTEGER)),
    kept AS (
        SELECT
            collection, fetched, superseded, kind,
            fetched = min(fetched) OVER (PARTITION BY page)
                OR number > 1 + lag(number, 1, 0) OVER (ORDER BY number) AS may_follow_erased
        FROM versions JOIN pages ON page = id
        WHERE (SELECT has_gaps FROM numbering)
    )
SELECT
    collection,
    min(
        coalesce(min(superseded) FILTER (WHERE kind IS NOT NULL), moment),
        iif(has_lost_pages, moment, max(fetched) FILTER (WHERE may_follow_erased))
    )
FROM kept, numbering, now
GROUP BY collection;
