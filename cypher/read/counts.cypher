// The size of the graph. Its citations include those to and from stubs.
// Naming one end of a relationship only lets Neo4j answer from its counters.
MATCH (p:Paper) WHERE NOT p.stub RETURN 'papers' AS what, count(*) AS number
UNION ALL
MATCH (p:Paper) WHERE p.stub RETURN 'stubs' AS what, count(*) AS number
UNION ALL
MATCH (:Author) WITH count(*) AS number RETURN 'authors' AS what, number
UNION ALL
MATCH (:Keyword) WITH count(*) AS number RETURN 'keywords' AS what, number
UNION ALL
MATCH (:Paper)-[:CITES]->() WITH count(*) AS number RETURN 'citations' AS what, number
UNION ALL
MATCH (r:Paper)<-[:CITES]-(:Paper) WHERE r.stub RETURN 'to_stubs' AS what, count(*) AS number
UNION ALL
MATCH (p:Paper)-[:CITES]->(r:Paper) WHERE p.stub AND NOT r.stub
RETURN 'from_stubs' AS what, count(*) AS number
UNION ALL
MATCH (:Author)-[:COAUTHORED]->() WITH count(*) AS number RETURN 'coauthorships' AS what, number
