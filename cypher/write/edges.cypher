// The relationships of one type that leave these nodes, as columns.
UNWIND $ids AS id
MATCH (:Source {id: id})-[r:TYPE]->(target:Target)
RETURN collect(id) AS source, collect(target.id) AS target,
       collect(elementId(r)) AS element, collect(properties(r)) AS properties
