// Each paper's references. A driver pays for every row, so they come as one list.
MATCH (p:Paper)-[:CITES]->(r:Paper)
RETURN p.id AS id, collect(r.id) AS targets
