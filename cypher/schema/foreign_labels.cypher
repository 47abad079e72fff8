// Our labels that are in use on nodes that graphrec did not write.
MATCH (n:Paper) WHERE n.graphrec_digest IS NULL RETURN 'Paper' AS label LIMIT 1
UNION ALL
MATCH (n:Author) WHERE n.graphrec_digest IS NULL RETURN 'Author' AS label LIMIT 1
UNION ALL
MATCH (n:Keyword) WHERE n.graphrec_digest IS NULL RETURN 'Keyword' AS label LIMIT 1
UNION ALL
MATCH (n:Reader) WHERE n.graphrec_digest IS NULL RETURN 'Reader' AS label LIMIT 1
