// Replace a reader's marks. A reader's checksum only says that graphrec wrote the node.
MERGE (reader:Reader {name: $name, graphrec_digest: 0})
WITH reader
CALL (reader) { MATCH (reader)-[old:MARKED]->(:Paper) DELETE old }
UNWIND $marks AS row
MATCH (paper:Paper {id: row.paper})
CREATE (reader)-[:MARKED {mark: row.mark}]->(paper)
