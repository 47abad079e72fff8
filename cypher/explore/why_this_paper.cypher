// Why this paper?
// The ties between an author's work and a paper, up to 5 of each kind.
// :param author => 'a name or id'
// :param paper => 'an id'
MATCH (me:Author) WHERE me.id = $author OR me.name = $author
MATCH (paper:Paper {id: $paper})
CALL (me, paper) {
  MATCH path = (me)-[:WROTE]->(:Paper)-[:CITES]-(paper)
  RETURN 'citation' AS tie, path LIMIT 5
  UNION ALL
  MATCH path = (me)-[:WROTE]->(:Paper)-[:CITES]->(:Paper)<-[:CITES]-(paper)
  RETURN 'shared reference' AS tie, path LIMIT 5
  UNION ALL
  MATCH path = (me)-[:WROTE]->(:Paper)<-[:CITES]-(:Paper)-[:CITES]->(paper)
  RETURN 'cited together' AS tie, path LIMIT 5
  UNION ALL
  MATCH path = (me)-[:COAUTHORED]-(:Author)-[:WROTE]->(paper)
  RETURN 'by a co-author' AS tie, path LIMIT 5
  UNION ALL
  MATCH path = (me)-[:WROTE]->(:Paper)-[:HAS_KEYWORD]->(:Keyword)<-[:HAS_KEYWORD]-(paper)
  RETURN 'shared keyword' AS tie, path LIMIT 5
}
RETURN tie, path
