// The relationships of one type that reach the nodes in $ids.
UNWIND $ids AS wanted
MATCH (a:Source)-[r:TYPE]->(b:Target {id: wanted})
RETURN {<each PROPERTY: r.PROPERTY, >source: a.id, target: b.id} AS edge
