// The size of the graph.
MATCH (p:Paper) WHERE NOT p.stub RETURN 'papers' AS what, count(*) AS number
UNION ALL
MATCH (p:Paper) WHERE p.stub RETURN 'stubs' AS what, count(*) AS number
UNION ALL
MATCH (:Author) RETURN 'authors' AS what, count(*) AS number
UNION ALL
MATCH (:Keyword) RETURN 'keywords' AS what, count(*) AS number
UNION ALL
MATCH (p:Paper)-[:CITES]->(r:Paper) WHERE NOT p.stub AND NOT r.stub
RETURN 'citations' AS what, count(*) AS number
UNION ALL
MATCH (p:Paper)-[:CITES]->(r:Paper) WHERE p.stub OR r.stub
RETURN 'stub_citations' AS what, count(*) AS number
UNION ALL
MATCH (:Author)-[:COAUTHORED]->(:Author) RETURN 'coauthorships' AS what, count(*) AS number
