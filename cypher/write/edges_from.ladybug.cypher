// The relationships of one type that leave the nodes in $ids.
UNWIND $ids AS wanted
MATCH (a:Source {id: wanted})-[r:TYPE]->(b:Target)
RETURN {<each PROPERTY: r.PROPERTY, >source: a.id, target: b.id} AS edge
