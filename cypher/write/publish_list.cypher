// Replace the list of $author or of $reader; the other one is null.
CALL () {
  MATCH (subject:Author {id: $author}) RETURN subject
  UNION
  MATCH (subject:Reader {name: $reader}) RETURN subject
}
CALL (subject) { MATCH (subject)-[old:RECOMMENDED]->(:Paper) DELETE old }
UNWIND $entries AS entry
MATCH (paper:Paper {id: entry.paper})
CREATE (subject)-[listed:RECOMMENDED]->(paper)
SET listed = entry.properties
