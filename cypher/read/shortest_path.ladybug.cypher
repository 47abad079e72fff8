// The authors on one shortest chain of co-authorships from $source to $target, both included.
MATCH path = (:Author {id: $source})-[:COAUTHORED* SHORTEST 1..$hops]-(:Author {id: $target})
RETURN properties(nodes(path), 'id') AS ids
