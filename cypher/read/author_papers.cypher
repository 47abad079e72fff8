// The papers that the author $id wrote.
MATCH (:Author {id: $id})-[:WROTE]->(p:Paper)
RETURN collect(p.id) AS ids
