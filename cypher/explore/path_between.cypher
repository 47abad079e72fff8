// The path between two people
// One shortest chain of co-authors, with a paper that each pair wrote together.
// :param author => 'a name or id'
// :param other => 'a name or id'
MATCH (me:Author) WHERE me.id = $author OR me.name = $author
MATCH (them:Author) WHERE (them.id = $other OR them.name = $other) AND them <> me
MATCH chain = shortestPath((me)-[:COAUTHORED*..12]-(them))
UNWIND relationships(chain) AS tie
WITH tie, startNode(tie) AS one, endNode(tie) AS another
CALL (one, another) {
  MATCH together = (one)-[:WROTE]->(paper:Paper)<-[:WROTE]-(another)
  RETURN together ORDER BY coalesce(paper.year, 0) DESC, paper.id LIMIT 1
}
RETURN tie, together
