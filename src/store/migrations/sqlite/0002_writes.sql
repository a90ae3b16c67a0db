-- A path under the warehouse is kept relative to it, so that a home can be moved.

ALTER TABLE tables ADD COLUMN kind TEXT NOT NULL DEFAULT 'external'; -- or managed, or view
ALTER TABLE tables ADD COLUMN details TEXT NOT NULL DEFAULT '{}'; -- JSON object: see catalog::records::Details

CREATE INDEX tables_by_location ON tables (location);

-- Writes that have begun and not committed. Their files carry the id in their names, and are not part of any table.
CREATE TABLE writes (
    id          TEXT PRIMARY KEY,
    folder      TEXT NOT NULL,
    owns_folder INTEGER NOT NULL -- whether the write made the folder, for a new managed table
) STRICT;

-- Files and folders that a commit replaced or dropped, and that are still on disk.
CREATE TABLE garbage (
    path   TEXT PRIMARY KEY,
    folder TEXT NOT NULL, -- its table's, or the warehouse for a table's own folder
    stamp  TEXT           -- the size and time of a file whose name another program may use again
) STRICT;
