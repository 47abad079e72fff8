// What to load next
// The most cited papers that are known only from reference lists.
MATCH (paper:Paper {stub: true})
RETURN paper.id AS id, COUNT { (paper)<-[:CITES]-() } AS citations
ORDER BY citations DESC, id LIMIT 25
