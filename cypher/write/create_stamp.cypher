// Claim a database that has no owner yet.
MERGE (stamp:GraphrecStamp {id: 'graph'})
ON CREATE SET stamp.owner = $owner, stamp.format = $format
