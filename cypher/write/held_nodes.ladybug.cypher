// Every node with one label: its id, its checksum, and its place in the file.
MATCH (n:Source)
RETURN n.id AS id, n.graphrec_digest AS graphrec_digest, offset(id(n)) AS place
