// Remove a reader's copy, with their marks and list.
MATCH (reader:Reader {name: $name, graphrec_digest: 0})
DETACH DELETE reader
