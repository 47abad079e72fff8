-- The keywords that came with a reader's own files. They never enter the shared graph.
CREATE TABLE tags (
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    paper TEXT NOT NULL,  -- the id at the time, resolved when read
    tag TEXT NOT NULL,
    PRIMARY KEY (reader, paper, tag)
) WITHOUT ROWID;
