-- What each recipient of --notify has been told of a view, and what is still to be sent.
CREATE TABLE notices (
    view TEXT NOT NULL,
    series TEXT NOT NULL,  -- JSON: the variables and the collection
    recipient TEXT NOT NULL,  -- a hash of its URL without the credentials
    run INTEGER,  -- the id of the last good run whose changes it has
    failures TEXT NOT NULL,  -- JSON: the kinds of failure that it has been told of since
    unsent TEXT NOT NULL,  -- JSON: messages, oldest first
    PRIMARY KEY (view, series, recipient)
) WITHOUT ROWID;
