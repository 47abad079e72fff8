// The number and checksums of the relationships, read from each end, as the file holds both.
// Their properties are numbers, and hashing a map of them would take twice as long.
MATCH (a:Source)-[r:TYPE]->(b:Target) HINT (a JOIN r) JOIN b
WITH <each r.PROPERTY AS PROPERTY, >offset(id(a)) * 4294967296 + offset(id(b)) AS pair
RETURN count(*), <each CAST(sum(hash(pair + PROPERTY % 65521)) AS STRING), >CAST(sum(hash(pair)) AS STRING)
UNION ALL
MATCH (a:Source)-[r:TYPE]->(b:Target) HINT (b JOIN r) JOIN a
WITH <each r.PROPERTY AS PROPERTY, >offset(id(a)) * 4294967296 + offset(id(b)) AS pair
RETURN count(*), <each CAST(sum(hash(pair + PROPERTY % 65521)) AS STRING), >CAST(sum(hash(pair)) AS STRING)
