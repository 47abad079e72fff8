-- One of graphrec.results.STRENGTHS; null for the published methods and in earlier digests.
ALTER TABLE digest_papers ADD COLUMN strength TEXT;
