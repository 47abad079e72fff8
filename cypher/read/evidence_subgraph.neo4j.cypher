// The nodes behind one recommendation, and every relationship among them.
// $me holds the subject's author ids; $papers and $authors are what the evidence names.
MATCH (paper:Paper {id: $paper})
WITH paper,
     COLLECT { MATCH (a:Author) WHERE a.id IN $me RETURN a }
       + COLLECT { MATCH (r:Reader {name: $reader}) RETURN r } AS subjects,
     COLLECT { MATCH (p:Paper) WHERE p.id IN $papers RETURN p } AS papers,
     COLLECT { MATCH (a:Author) WHERE a.id IN $authors RETURN a } AS authors
WITH paper, subjects, papers, authors, COLLECT {
  UNWIND subjects AS subject
  MATCH (subject)-[link:WROTE|MARKED]->(seed:Paper)
  WHERE coalesce(link.mark, 'relevant') IN ['relevant', 'serendipitous']
  RETURN seed
} AS seeds
// For each named paper or person, one node that connects it to both sides.
WITH [paper] + subjects + papers + authors + COLLECT {
  UNWIND papers AS named
  CALL (named, paper, seeds) {
    MATCH (seed:Paper)-[:CITES]->(named) WHERE seed IN seeds AND NOT named IN seeds
    RETURN seed AS between ORDER BY seed.id LIMIT 1
    UNION
    MATCH (named)<-[:CITES]-(both:Paper)-[:CITES]->(paper) WHERE named IN seeds
    RETURN both AS between ORDER BY both.id LIMIT 1
  }
  RETURN between
} + COLLECT {
  UNWIND authors AS named
  CALL (named, paper, seeds) {
    MATCH (named)-[:WROTE]->(theirs:Paper) WHERE theirs IN seeds OR (theirs)-[:CITES]->(paper)
    RETURN theirs ORDER BY EXISTS { (theirs)-[:CITES]->(paper) } DESC, theirs.id LIMIT 1
  }
  RETURN theirs
} + COLLECT {
  MATCH (paper)-[:HAS_KEYWORD]->(keyword:Keyword) WHERE keyword.name IN $keywords
  CALL (keyword, seeds) {
    UNWIND seeds AS seed
    MATCH (seed)-[:HAS_KEYWORD]->(keyword)
    RETURN seed ORDER BY seed.id LIMIT 1
  }
  UNWIND [keyword, seed] AS node
  RETURN node
} AS nodes
UNWIND nodes AS node
RETURN DISTINCT node,
       [(node)-[link]->(other) WHERE other IN nodes AND NOT link:RECOMMENDED | link] AS links
