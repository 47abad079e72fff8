// My neighbourhood
// An author's newest papers, who else wrote them, and the papers that they cite most.
// :param author => 'a name or id'
MATCH (me:Author) WHERE me.id = $author OR me.name = $author
MATCH (me)-[:WROTE]->(paper:Paper)
WITH me, paper ORDER BY coalesce(paper.year, 0) DESC, paper.id LIMIT 10
WITH me, collect(paper) AS papers
CALL (papers) {
  UNWIND papers AS paper
  MATCH (paper)-[:CITES]->(cited:Paper {stub: false})
  WITH cited, count(*) AS times ORDER BY times DESC, cited.id LIMIT 5
  RETURN collect(cited) AS favourites
}
UNWIND papers AS paper
RETURN [(paper)<-[w:WROTE]-(a:Author) WHERE w.position <= 8 OR a = me | [a, w]] AS byline, paper,
       [(paper)-[c:CITES]->(cited) WHERE cited IN favourites | [c, cited]] AS references
