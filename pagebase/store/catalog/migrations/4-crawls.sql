-- What keeps a walk from taking a page that it did not meet for gone. Of a walk that began in an
-- earlier format, nothing is known.
ALTER TABLE walks ADD COLUMN hides_pages INTEGER NOT NULL DEFAULT 1;
ALTER TABLE walks ADD COLUMN hides_results INTEGER NOT NULL DEFAULT 1;
ALTER TABLE walks ADD COLUMN has_failures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE walks ADD COLUMN awaits_robots INTEGER NOT NULL DEFAULT 0;

ALTER TABLE walked ADD COLUMN is_feed INTEGER NOT NULL DEFAULT 0;
-- Start pages are fetched whole once more, which shows the feeds among them.
UPDATE walked SET etag = NULL, last_modified = NULL WHERE depth = 0;

-- The URL parameters in which a crawl has found a host to keep its session.
CREATE TABLE session_parameters (
    crawl INTEGER NOT NULL,
    host TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (crawl, host, name)
) WITHOUT ROWID;

-- The pages that each crawl has stored. Crawl 0 stands for `add`, and -1 for whatever stored a page
-- that may be a form's result from an earlier format.
CREATE TABLE crawl_pages (
    crawl INTEGER NOT NULL,
    url TEXT NOT NULL,
    collection TEXT,  -- null until a crawl from an earlier format runs again, if it is in doubt
    seen INTEGER NOT NULL,  -- by any crawl; a later check of the page came from `add`
    depth INTEGER,  -- null for a form's results, which cannot be asked for by URL
    is_new INTEGER NOT NULL DEFAULT 0,  -- no walk with it has passed the check for mass removal
    fate TEXT,  -- in the last walk; null if that has not met it
    status INTEGER,
    target TEXT,  -- of a redirect
    UNIQUE (crawl, url, collection),
    FOREIGN KEY (url, collection) REFERENCES pages (url, collection) ON DELETE CASCADE
);
CREATE INDEX crawl_pages_by_page ON crawl_pages (url, collection);

INSERT INTO crawl_pages (crawl, url, collection, seen, depth)
SELECT crawl, walked.url, iif(count(*) = 1, min(collection), NULL), max(checked), min(depth)
FROM walked
JOIN pages ON pages.url = walked.url
JOIN versions ON page = pages.id AND superseded IS NULL AND versions.digest = walked.digest
GROUP BY crawl, walked.url;

INSERT INTO crawl_pages (crawl, url, collection, seen)
SELECT -1, url, collection, checked
FROM pages JOIN versions ON page = pages.id AND superseded IS NULL AND digest IS NOT NULL
WHERE status IS NOT NULL AND url LIKE 'http%?%' AND url NOT IN (SELECT url FROM crawl_pages);
