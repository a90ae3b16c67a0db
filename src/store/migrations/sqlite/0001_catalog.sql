-- A released migration never changes: its checksum is recorded in every catalog.

CREATE TABLE databases (
    name       TEXT PRIMARY KEY,
    owner      TEXT NOT NULL,
    comment    TEXT,
    properties TEXT NOT NULL -- JSON object of strings
) STRICT;

INSERT INTO databases VALUES ('default', '', NULL, '{}');

CREATE TABLE tables (
    id                INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    database_name     TEXT NOT NULL REFERENCES databases (name),
    name              TEXT NOT NULL,
    owner             TEXT NOT NULL,
    comment           TEXT,
    format            TEXT NOT NULL,
    location          TEXT NOT NULL,
    columns           TEXT NOT NULL, -- a struct type in Spark's JSON form
    partition_columns TEXT NOT NULL, -- JSON array of names
    options           TEXT NOT NULL, -- JSON object of strings
    properties        TEXT NOT NULL, -- JSON object of strings
    UNIQUE (database_name, name)
) STRICT;
