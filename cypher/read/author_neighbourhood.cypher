// What the papers of the author $id cite, what cites them, and the author's rings of co-authors.
MATCH (:Author {id: $id})-[:WROTE]->(:Paper)-[:CITES]->(r:Paper)
RETURN 'cited' AS side, 1 AS distance, collect(DISTINCT r.id) AS ids
UNION ALL
MATCH (:Author {id: $id})-[:WROTE]->(:Paper)<-[:CITES]-(c:Paper)
RETURN 'citing' AS side, 1 AS distance, collect(DISTINCT c.id) AS ids
UNION ALL
<read/coauthor_distances>
