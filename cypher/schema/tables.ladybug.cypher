// The embedded store's tables, but for `coauthored`. Columns are in the order of `graphrec.graph.layout`.
CREATE NODE TABLE Paper(<paper columns>, graphrec_digest INT64, PRIMARY KEY (id));
CREATE NODE TABLE Author(id STRING PRIMARY KEY, name STRING, aliases STRING[], graphrec_digest INT64);
CREATE NODE TABLE Keyword(id STRING PRIMARY KEY, name STRING, graphrec_digest INT64);
CREATE REL TABLE CITES(FROM Paper TO Paper);
CREATE REL TABLE WROTE(FROM Author TO Paper, position INT64);
CREATE REL TABLE HAS_KEYWORD(FROM Paper TO Keyword);
