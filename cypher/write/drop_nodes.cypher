// Delete nodes by their ids, with all their relationships.
UNWIND $rows AS row
MATCH (n:Source {id: row.id})
DETACH DELETE n
