// Bridges between communities
// Of the 200 best-connected authors, those whose regular co-authors do not write with each other.
// `closed` is the share of pairs of these co-authors who do; the lower, the more of a bridge.
MATCH (author:Author)
WITH author ORDER BY COUNT { (author)-[:COAUTHORED]-() } DESC, author.id LIMIT 200
CALL (author) {
  MATCH (author)-[tie:COAUTHORED]-(other:Author)
  WITH other ORDER BY tie.papers DESC, other.id LIMIT 20
  RETURN collect(other) AS circle
}
WITH author, circle, size(circle) AS people WHERE people >= 4
WITH author, people, COUNT {
  UNWIND circle AS one
  MATCH (one)-[:COAUTHORED]->(another) WHERE another IN circle
} AS ties
RETURN author.name AS name, author.id AS id, people,
       round(2.0 * ties / (people * (people - 1)), 3) AS closed
ORDER BY closed, people DESC, id LIMIT 20
