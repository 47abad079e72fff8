// Every keyword.
MATCH (k:Keyword)
RETURN k.id AS id, k.name AS name
