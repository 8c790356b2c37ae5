-- The crawls and runs that a server does for views by itself.
CREATE TABLE schedules (
    view TEXT PRIMARY KEY,
    settings TEXT NOT NULL,  -- JSON
    notify TEXT,  -- JSON: a service's name, and its Apprise URL, encrypted
    user TEXT NOT NULL,  -- whose rights it has; empty for the server's owner
    due INTEGER NOT NULL,
    started INTEGER,  -- the last run
    status TEXT,  -- good, accepted or failed; null until that run has ended
    notes TEXT NOT NULL  -- JSON: what went wrong in it
) WITHOUT ROWID;
