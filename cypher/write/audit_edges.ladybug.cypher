// Checksums of the table $rows and of the relationships, read from each end, as the file holds both.
LOAD FROM $rows RETURN CAST(sum(hash({<properties> a: source, b: target})) AS STRING) UNION ALL
MATCH (a:Source)-[r:TYPE]->(b:Target) HINT (a JOIN r) JOIN b
RETURN CAST(sum(hash({<r.properties> a: offset(id(a)), b: offset(id(b))})) AS STRING) UNION ALL
MATCH (a:Source)-[r:TYPE]->(b:Target) HINT (b JOIN r) JOIN a
RETURN CAST(sum(hash({<r.properties> a: offset(id(a)), b: offset(id(b))})) AS STRING)
