-- Times are ISO 8601, UTC. Papers keep the id they had, and are resolved when read.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job TEXT NOT NULL,
    file TEXT NOT NULL,  -- the jobs file
    round INTEGER,  -- for a retry, the run whose work it finishes
    started TEXT NOT NULL,
    outcome TEXT NOT NULL,  -- running, ok, failed or interrupted
    report TEXT NOT NULL  -- JSON: graphrec.jobs.results.Report
);
CREATE INDEX runs_by_job ON runs (job, id);

-- The run in which a job first saw each recent paper; 0 if it was old by the job's first run.
CREATE TABLE arrivals (
    job TEXT NOT NULL,
    paper TEXT NOT NULL,
    run INTEGER NOT NULL,
    PRIMARY KEY (job, paper)
) WITHOUT ROWID;

CREATE TABLE digests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs,
    reader INTEGER NOT NULL REFERENCES readers ON DELETE CASCADE,
    method TEXT NOT NULL,
    empty TEXT,  -- why it has no papers
    note TEXT
);
CREATE INDEX digests_by_reader ON digests (reader, id);
CREATE INDEX digests_by_run ON digests (run);

-- The ledger: a paper that is here is never listed for the digest's reader again.
CREATE TABLE digest_papers (
    digest INTEGER NOT NULL REFERENCES digests ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    paper TEXT NOT NULL,
    score REAL NOT NULL,
    reason TEXT NOT NULL,
    discovery INTEGER NOT NULL,
    PRIMARY KEY (digest, rank)
) WITHOUT ROWID;

CREATE TABLE deliveries (
    digest INTEGER NOT NULL REFERENCES digests ON DELETE CASCADE,
    channel TEXT NOT NULL,
    sent INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (digest, channel)
) WITHOUT ROWID;
CREATE INDEX waiting_deliveries ON deliveries (digest) WHERE NOT sent;

CREATE TABLE subscriptions (
    reader INTEGER PRIMARY KEY REFERENCES readers ON DELETE CASCADE,
    slug TEXT NOT NULL UNIQUE,  -- names the reader's files; cannot be guessed
    stopped INTEGER NOT NULL DEFAULT 0  -- no mail or webhook is wanted
);
