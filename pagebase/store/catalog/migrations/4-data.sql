-- Crawls passed over JSON and CSV, and an answer of 304 would keep it so. No links take 9 bytes.
UPDATE walked SET etag = NULL, last_modified = NULL WHERE digest IS NULL AND length(links) = 9;
