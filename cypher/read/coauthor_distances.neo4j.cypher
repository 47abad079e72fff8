// Everyone within $hops co-authorships of the author $id, by minimal distance.
// Neo4j plans the minimum over a bounded pattern as a breadth-first search.
MATCH path = (me:Author {id: $id})-[:COAUTHORED*1..$hops]-(other:Author)
WITH other, min(length(path)) AS distance
WHERE other.id <> $id
RETURN 'coauthors' AS side, distance, collect(other.id) AS ids
