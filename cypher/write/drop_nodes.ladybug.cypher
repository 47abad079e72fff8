// Delete the nodes with the ids in the table $rows, with all their relationships.
LOAD FROM $rows
MATCH (n:Source {id: id})
DETACH DELETE n
