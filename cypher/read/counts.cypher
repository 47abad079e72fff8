// The size of the graph. Its citations include those to and from stubs.
MATCH (p:Paper) WHERE NOT p.stub RETURN 'papers' AS what, count(*) AS number
UNION ALL
MATCH (p:Paper) WHERE p.stub RETURN 'stubs' AS what, count(*) AS number
UNION ALL
MATCH (:Author) RETURN 'authors' AS what, count(*) AS number
UNION ALL
MATCH (:Keyword) RETURN 'keywords' AS what, count(*) AS number
UNION ALL
MATCH (:Paper)-[:CITES]->(:Paper) RETURN 'citations' AS what, count(*) AS number
UNION ALL
MATCH (:Paper)-[:CITES]->(r:Paper) WHERE r.stub RETURN 'to_stubs' AS what, count(*) AS number
UNION ALL
MATCH (p:Paper)-[:CITES]->(r:Paper) WHERE p.stub AND NOT r.stub
RETURN 'from_stubs' AS what, count(*) AS number
UNION ALL
MATCH (:Author)-[:COAUTHORED]->(:Author) RETURN 'coauthorships' AS what, count(*) AS number
