// The place in the file of each node whose id is in the table $rows.
LOAD FROM $rows
MATCH (n:Source {id: id})
RETURN n.id AS node, offset(id(n)) AS place
