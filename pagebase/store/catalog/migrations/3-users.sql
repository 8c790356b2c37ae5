CREATE TABLE users (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    password_hash TEXT NOT NULL  -- argon2id, with its salt and costs
) WITHOUT ROWID;
