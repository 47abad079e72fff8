// Totals by label and type. Naming one end only lets Neo4j answer from its counters.
MATCH (:Paper) WITH count(*) AS number RETURN 'Paper' AS name, number UNION ALL
MATCH (:Author) WITH count(*) AS number RETURN 'Author' AS name, number UNION ALL
MATCH (:Keyword) WITH count(*) AS number RETURN 'Keyword' AS name, number UNION ALL
MATCH (:Paper)-[:CITES]->() WITH count(*) AS number RETURN 'CITES' AS name, number UNION ALL
MATCH (:Author)-[:WROTE]->() WITH count(*) AS number RETURN 'WROTE' AS name, number UNION ALL
MATCH (:Paper)-[:HAS_KEYWORD]->() WITH count(*) AS number RETURN 'HAS_KEYWORD' AS name, number UNION ALL
MATCH (:Author)-[:COAUTHORED]->() WITH count(*) AS number RETURN 'COAUTHORED' AS name, number
