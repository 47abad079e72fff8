// The latest digest
// The last list published for a reader, with its reasons.
// :param reader => 'a name'
MATCH (:Reader {name: $reader})-[entry:RECOMMENDED]->(paper:Paper)
RETURN entry.rank AS rank, paper.title AS title, paper.year AS year, entry.reason AS reason,
       entry.discovery AS discovery, entry.run AS run
ORDER BY rank
