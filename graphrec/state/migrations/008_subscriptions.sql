-- Readers who want no mail or webhook. Kept by name, as jobs files name readers, so that deleting
-- a reader and making it again does not start its mails.
CREATE TABLE stopped_readers (
    name TEXT PRIMARY KEY COLLATE NOCASE
) WITHOUT ROWID;
INSERT INTO stopped_readers SELECT name FROM readers JOIN subscriptions ON id = reader WHERE stopped;
ALTER TABLE subscriptions DROP COLUMN stopped;
CREATE TRIGGER stop_follows_name AFTER UPDATE OF name ON readers BEGIN
    UPDATE OR REPLACE stopped_readers SET name = new.name WHERE name = old.name;
END;

-- Tells a name in a jobs file that was deleted from one that is mistyped.
CREATE TABLE deleted_readers (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    person TEXT NOT NULL
) WITHOUT ROWID;
CREATE TRIGGER remember_deleted AFTER DELETE ON readers BEGIN
    INSERT OR REPLACE INTO deleted_readers VALUES (old.name, json_extract(old.settings, '$.person'));
END;

-- Readers' subscriptions to open jobs.
CREATE TABLE job_subscriptions (
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    job TEXT NOT NULL,
    active INTEGER NOT NULL,  -- 0 once the reader has left the job
    PRIMARY KEY (reader, job)
) WITHOUT ROWID;

-- Where open jobs mail a person: an address that they confirmed, or that a roster gave.
CREATE TABLE addresses (
    person TEXT PRIMARY KEY,
    address TEXT NOT NULL
) WITHOUT ROWID;

-- Mails that ask to confirm an address. Closed ones stay to be counted against the limits.
CREATE TABLE confirmations (
    digest BLOB PRIMARY KEY,  -- SHA-256 of the token, which is not kept
    person TEXT NOT NULL,
    address TEXT NOT NULL,
    inbox TEXT NOT NULL,  -- the same for all spellings of the address
    sent TEXT NOT NULL,
    open INTEGER NOT NULL
) WITHOUT ROWID;

-- What rosters have said of each person, so that the next import applies only what changed.
CREATE TABLE roster (
    person TEXT PRIMARY KEY,
    listing TEXT NOT NULL  -- JSON: graphrec.state.roster.Listing
) WITHOUT ROWID;

ALTER TABLE sign_in_links ADD COLUMN mailed_to TEXT;  -- null for a link that was only printed
CREATE INDEX sign_in_links_by_person ON sign_in_links (person);
