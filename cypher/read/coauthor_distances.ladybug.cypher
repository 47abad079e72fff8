// Everyone within $hops co-authorships of the author $id, by minimal distance.
// Without SHORTEST, Ladybug would list every path.
MATCH (me:Author {id: $id})-[steps:COAUTHORED* SHORTEST 1..$hops]-(other:Author)
WHERE other.id <> $id
RETURN 'coauthors' AS side, length(steps) AS distance, collect(other.id) AS ids
