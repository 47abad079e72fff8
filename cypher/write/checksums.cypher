// The checksum of every node with one label.
MATCH (n:Source)
RETURN collect(n.graphrec_digest) AS checksums
