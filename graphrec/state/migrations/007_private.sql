-- Entries of a reader's own library that the graph lacks. They never enter it.
CREATE TABLE private_papers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    identity TEXT NOT NULL,  -- an id, or else title and year; a second upload replaces the first
    record TEXT NOT NULL,  -- JSON: a graphrec.model.records.Record
    UNIQUE (reader, identity)
);

-- What a reader's own files call the papers, as in \cite{key}.
CREATE TABLE citation_keys (
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    paper TEXT NOT NULL,  -- the id at the time, resolved when read
    key TEXT NOT NULL,
    PRIMARY KEY (reader, paper)
) WITHOUT ROWID;
