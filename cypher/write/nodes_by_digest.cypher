// The nodes that have these digests.
MATCH (n:Source) WHERE n.graphrec_digest IN $digests
RETURN collect(n.id) AS id, collect(elementId(n)) AS element
