// My co-author rings
// An author's 15 closest co-authors, and up to 4 new people whom each of them leads to.
// :param author => 'a name or id'
MATCH (me:Author) WHERE me.id = $author OR me.name = $author
MATCH ring1 = (me)-[tie:COAUTHORED]-(near:Author)
WITH me, near, ring1 ORDER BY tie.papers DESC, near.id LIMIT 15
CALL (me, near) {
  MATCH path = (near)-[tie:COAUTHORED]-(far:Author)
  WHERE far <> me AND NOT (me)-[:COAUTHORED]-(far)
  WITH path ORDER BY tie.papers DESC, far.id LIMIT 4
  RETURN collect(path) AS ring2
}
RETURN ring1, ring2
