// Every paper that is cited but not loaded.
MATCH (p:Paper)
WHERE p.stub
RETURN p.id AS id, p.aliases AS aliases
