// Each paper's authors, and their positions in the same order.
MATCH (a:Author)-[w:WROTE]->(p:Paper)
RETURN p.id AS id, collect(a.id) AS targets, collect(w.position) AS positions
