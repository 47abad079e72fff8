// The embedded store's tables, but for `coauthored`. Columns are in the order of `graphrec.graph.layout`.
CREATE NODE TABLE Paper(
  id STRING PRIMARY KEY, stub BOOLEAN, title STRING, abstract STRING, year INT64, date STRING,
  venue STRING, volume STRING, pages STRING, kind STRING, doi STRING, url STRING,
  open_access_url STRING, retracted BOOLEAN, aliases STRING[], graphrec_digest INT64
);
CREATE NODE TABLE Author(id STRING PRIMARY KEY, name STRING, aliases STRING[], graphrec_digest INT64);
CREATE NODE TABLE Keyword(id STRING PRIMARY KEY, name STRING, graphrec_digest INT64);
CREATE REL TABLE CITES(FROM Paper TO Paper);
CREATE REL TABLE WROTE(FROM Author TO Paper, position INT64);
CREATE REL TABLE HAS_KEYWORD(FROM Paper TO Keyword);
