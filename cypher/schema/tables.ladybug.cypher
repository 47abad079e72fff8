// The embedded store's tables. Columns are in the order of `graphrec.graph.layout`.
CREATE NODE TABLE Paper(<paper columns>, PRIMARY KEY (id));
CREATE NODE TABLE Author(id STRING PRIMARY KEY, name STRING, aliases STRING[]);
CREATE NODE TABLE Keyword(id STRING PRIMARY KEY, name STRING);
CREATE REL TABLE CITES(FROM Paper TO Paper);
CREATE REL TABLE WROTE(FROM Author TO Paper, position INT64);
CREATE REL TABLE HAS_KEYWORD(FROM Paper TO Keyword);
CREATE REL TABLE COAUTHORED(FROM Author TO Author, papers INT64, last_year INT64);
