// Read the stamp and hold its write lock until the transaction ends.
MATCH (stamp:GraphrecStamp)
SET stamp.lock = true
REMOVE stamp.lock
RETURN properties(stamp) AS stamp
