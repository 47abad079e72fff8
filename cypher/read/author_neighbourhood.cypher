// What the papers of the author $id cite, and what cites them.
MATCH (:Author {id: $id})-[:WROTE]->(:Paper)-[:CITES]->(r:Paper)
RETURN 'cited' AS side, collect(DISTINCT r.id) AS ids
UNION ALL
MATCH (:Author {id: $id})-[:WROTE]->(:Paper)<-[:CITES]-(c:Paper)
RETURN 'citing' AS side, collect(DISTINCT c.id) AS ids
