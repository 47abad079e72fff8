// The number and a checksum of the relationships, read from each end, as the file holds both.
MATCH (a:Source)-[r:TYPE]->(b:Target) HINT (a JOIN r) JOIN b
RETURN count(*), CAST(sum(hash({<r.properties> ends: offset(id(a)) * 4294967296 + offset(id(b))})) AS STRING) UNION ALL
MATCH (a:Source)-[r:TYPE]->(b:Target) HINT (b JOIN r) JOIN a
RETURN count(*), CAST(sum(hash({<r.properties> ends: offset(id(a)) * 4294967296 + offset(id(b))})) AS STRING)
