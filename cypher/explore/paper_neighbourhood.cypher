// Around a paper
// Its first authors and keywords, and the 15 most cited of its references and of its citers.
// :param paper => 'an id'
MATCH (paper:Paper {id: $paper})
RETURN paper,
       [path = (paper)<-[w:WROTE]-() WHERE w.position <= 15 | path] AS authors,
       [path = (paper)-[:HAS_KEYWORD]->() | path] AS keywords,
       COLLECT {
         MATCH path = (paper)-[:CITES]->(other:Paper)
         RETURN path ORDER BY COUNT { (other)<-[:CITES]-() } DESC, other.id LIMIT 15
       } AS references,
       COLLECT {
         MATCH path = (paper)<-[:CITES]-(other:Paper)
         RETURN path ORDER BY COUNT { (other)<-[:CITES]-() } DESC, other.id LIMIT 15
       } AS citers
