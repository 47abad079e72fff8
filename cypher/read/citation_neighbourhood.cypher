// What the paper $id cites, and what cites it.
MATCH (:Paper {id: $id})-[:CITES]->(r:Paper)
RETURN 'references' AS side, collect(r.id) AS ids
UNION ALL
MATCH (:Paper {id: $id})<-[:CITES]-(c:Paper)
RETURN 'citers' AS side, collect(c.id) AS ids
