// The size of the graph. Its papers include stubs, and its citations those to and from stubs.
// Neo4j answers from its counters if no property is read and one end of a relationship is unnamed.
// Citations from stubs are filtered after counting, or it would start from the loaded papers.
MATCH (:Paper) WITH count(*) AS number RETURN 'papers' AS what, number
UNION ALL
MATCH (:Author) WITH count(*) AS number RETURN 'authors' AS what, number
UNION ALL
MATCH (:Keyword) WITH count(*) AS number RETURN 'keywords' AS what, number
UNION ALL
MATCH (:Paper)-[:CITES]->() WITH count(*) AS number RETURN 'citations' AS what, number
UNION ALL
MATCH (:Author)-[:COAUTHORED]->() WITH count(*) AS number RETURN 'coauthorships' AS what, number
UNION ALL
MATCH (s:Paper) WHERE s.stub RETURN 'stubs' AS what, count(*) AS number
UNION ALL
MATCH (s:Paper)<-[:CITES]-() WHERE s.stub RETURN 'to_stubs' AS what, count(*) AS number
UNION ALL
MATCH (s:Paper)-[:CITES]->(p) WHERE s.stub WITH p.stub AS stub, count(*) AS number
WHERE NOT stub RETURN 'from_stubs' AS what, number
