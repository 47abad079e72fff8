// The authors on one shortest chain of co-authorships from $source to $target, both included.
MATCH (source:Author {id: $source}), (target:Author {id: $target})
MATCH path = shortestPath((source)-[:COAUTHORED*1..$hops]-(target))
RETURN [author IN nodes(path) | author.id] AS ids
