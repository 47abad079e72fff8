// An author's published list
// What `graphrec recommend --publish` proposed, and the co-authors who wrote any of it.
// :param author => 'a name or id'
MATCH (me:Author) WHERE me.id = $author OR me.name = $author
MATCH listed = (me)-[entry:RECOMMENDED]->(paper:Paper)
RETURN entry.rank AS rank, listed,
       [path = (me)-[:COAUTHORED]-(:Author)-[:WROTE]->(paper) | path] AS coauthors
ORDER BY rank
