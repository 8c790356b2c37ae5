-- A crawl is known by a hash of its collection, start URLs and rules. This is its last walk,
-- unless that was completed.
CREATE TABLE walks (
    crawl INTEGER PRIMARY KEY,
    requested INTEGER NOT NULL,
    submitted INTEGER NOT NULL  -- form submissions that were walked to their end
);

-- The URLs that the walk has met, in the order of their rowid.
CREATE TABLE frontier (
    crawl INTEGER NOT NULL REFERENCES walks ON DELETE CASCADE,
    url TEXT NOT NULL,
    depth INTEGER NOT NULL,
    is_done INTEGER NOT NULL,
    UNIQUE (crawl, url)
);

-- What a crawl knows of a page from any walk, which stands in for a body that was not sent.
CREATE TABLE walked (
    crawl INTEGER NOT NULL,
    url TEXT NOT NULL,
    depth INTEGER NOT NULL,
    etag TEXT,
    last_modified TEXT,
    digest BLOB,  -- of the version that was kept; null for a link page
    links BLOB NOT NULL,  -- one URL a line, in zstd
    UNIQUE (crawl, url)
);
