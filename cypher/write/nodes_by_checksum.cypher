// The nodes that have these checksums.
MATCH (n:Source) WHERE n.graphrec_digest IN $checksums
RETURN collect(n.id) AS id, collect(elementId(n)) AS element
