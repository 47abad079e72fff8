// Delete the relationships between the pairs of ids in the table $rows.
LOAD FROM $rows
MATCH (a:Source {id: source})-[r:TYPE]->(b:Target {id: target})
DELETE r
