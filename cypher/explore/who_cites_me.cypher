// Who cites me?
// The people who cite an author most, and whether the two have written together.
// :param author => 'a name or id'
MATCH (me:Author) WHERE me.id = $author OR me.name = $author
MATCH (me)-[:WROTE]->(:Paper)<-[:CITES]-(citing:Paper)
WHERE NOT (me)-[:WROTE]->(citing)
WITH DISTINCT me, citing
MATCH (citing)<-[:WROTE]-(them:Author)
WITH me, them, count(*) AS papers ORDER BY papers DESC, them.id LIMIT 20
RETURN them.name AS name, them.id AS id, papers, EXISTS { (me)-[:COAUTHORED]-(them) } AS coauthor
