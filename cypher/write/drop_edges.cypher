// Delete the relationships between pairs of ids.
UNWIND $rows AS row
MATCH (:Source {id: row.source})-[r:TYPE]->(:Target {id: row.target})
DELETE r
