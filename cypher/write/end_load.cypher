// The last write of a load.
MATCH (stamp:GraphrecStamp)
SET stamp.revision = $revision
REMOVE stamp.writer
