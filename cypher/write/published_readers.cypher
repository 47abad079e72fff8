// The readers who have a copy in the graph.
MATCH (reader:Reader {graphrec_digest: 0})
RETURN reader.name AS name
