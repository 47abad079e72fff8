// Every author.
MATCH (a:Author)
RETURN a.id AS id, a.aliases AS aliases, a.name AS name
