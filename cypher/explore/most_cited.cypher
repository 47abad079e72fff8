// The most cited papers
// The 25 most cited papers, and the citations among them.
MATCH (paper:Paper {stub: false})
WITH paper ORDER BY COUNT { (paper)<-[:CITES]-() } DESC, paper.id LIMIT 25
WITH collect(paper) AS top
UNWIND top AS paper
RETURN paper, [path = (paper)-[:CITES]->(other) WHERE other IN top | path] AS citations
