// Name the one load that may write. The old revision stays until that load ends.
MATCH (stamp:GraphrecStamp)
SET stamp.owner = $owner, stamp.writer = $writer
REMOVE stamp.imported
