// Cited together
// The papers that most often stand in the same reference lists as this one.
// :param paper => 'an id'
MATCH (:Paper {id: $paper})<-[:CITES]-(:Paper)-[:CITES]->(other:Paper)
RETURN other.id AS id, other.title AS title, other.year AS year, count(*) AS together
ORDER BY together DESC, id LIMIT 20
