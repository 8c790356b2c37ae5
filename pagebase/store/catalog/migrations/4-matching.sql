-- Which entity each row of a match was last in. `row` is a hash, so nothing here quotes a page.
CREATE TABLE entities (
    view TEXT NOT NULL,
    row INTEGER NOT NULL,
    entity INTEGER NOT NULL,
    PRIMARY KEY (view, row)
) WITHOUT ROWID;

-- What users have said of two rows, each written as VIEW:KEY. `one` sorts before `other`.
CREATE TABLE decisions (
    view TEXT NOT NULL,
    one TEXT NOT NULL,
    other TEXT NOT NULL,
    is_same INTEGER NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (view, one, other)
) WITHOUT ROWID;
