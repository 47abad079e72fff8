// `audit_edges` for the relationships that leave $sources, and for those that reach $targets.
MATCH (a:Source)-[r:TYPE]->(b:Target) WHERE a.id IN $sources HINT (a JOIN r) JOIN b
WITH <each r.PROPERTY AS PROPERTY, >offset(id(a)) * 4294967296 + offset(id(b)) AS pair
RETURN 0 AS side, count(*), <each CAST(sum(hash(pair + PROPERTY % 65521)) AS STRING), >CAST(sum(hash(pair)) AS STRING)
UNION ALL
MATCH (a:Source)-[r:TYPE]->(b:Target) WHERE b.id IN $targets HINT (b JOIN r) JOIN a
WITH <each r.PROPERTY AS PROPERTY, >offset(id(a)) * 4294967296 + offset(id(b)) AS pair
RETURN 1 AS side, count(*), <each CAST(sum(hash(pair + PROPERTY % 65521)) AS STRING), >CAST(sum(hash(pair)) AS STRING)
