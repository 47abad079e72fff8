// Each paper's keywords.
MATCH (p:Paper)-[:HAS_KEYWORD]->(k:Keyword)
RETURN p.id AS id, collect(k.id) AS targets
