-- The keywords that came with a reader's own files. They never enter the shared graph.
CREATE TABLE tags (
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    paper TEXT NOT NULL,  -- the id at the time, resolved when read
    tag TEXT NOT NULL,
    PRIMARY KEY (reader, paper, tag)
) WITHOUT ROWID;

-- The id of the one record that a marked paper came from, if it had no id of its own. The mark
-- follows that record even if `paper`, such as a mistyped DOI, turns out to be another paper's.
ALTER TABLE marks ADD COLUMN record TEXT;
