CREATE TABLE readers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    settings TEXT NOT NULL  -- JSON: the other fields of graphrec.readers.Reader
);

-- A log: a paper's newest row counts, and undoing deletes a reader's newest batch.
CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    paper TEXT NOT NULL,  -- the id at the time, resolved when read
    mark TEXT NOT NULL,
    batch INTEGER NOT NULL,
    time TEXT NOT NULL
);
CREATE INDEX marks_by_reader ON marks (reader, id);
