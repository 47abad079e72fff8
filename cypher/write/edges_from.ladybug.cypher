// The relationships of one type that leave the nodes in $ids. With UNWIND, all would be read.
MATCH (a:Source)-[r:TYPE]->(b:Target) WHERE a.id IN $ids
RETURN a.id AS source, b.id AS target<each , r.PROPERTY AS PROPERTY>
