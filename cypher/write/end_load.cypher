// The last write of a load.
MATCH (stamp:GraphrecStamp)
SET stamp.revision = $revision, stamp.totals = $totals
REMOVE stamp.writer
