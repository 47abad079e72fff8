-- Signs the links in a reader's mails; deleting the row revokes them.
CREATE TABLE link_keys (
    reader INTEGER PRIMARY KEY REFERENCES readers ON DELETE CASCADE,
    key BLOB NOT NULL
);

CREATE TABLE sign_in_links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person TEXT NOT NULL,  -- as in graphrec.readers.Reader
    digest BLOB NOT NULL UNIQUE,  -- SHA-256 of the token, which is not kept
    loads INTEGER NOT NULL,  -- whether this person's uploads may change the shared papers
    issued TEXT NOT NULL
);
