// Create relationships that are known to be missing, between pairs of ids.
UNWIND $rows AS row
MATCH (source:Source {id: row.source})
MATCH (target:Target {id: row.target})
CREATE (source)-[r:TYPE]->(target)
SET r = row {.*, source: null, target: null}
