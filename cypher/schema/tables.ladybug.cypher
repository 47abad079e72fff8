// The embedded store's tables. Columns are in the order of `graphrec.tables.SCHEMAS`.
CREATE NODE TABLE Paper(
  id STRING PRIMARY KEY, stub BOOLEAN, title STRING, abstract STRING, year INT64, date STRING,
  venue STRING, volume STRING, pages STRING, kind STRING, doi STRING, url STRING,
  open_access_url STRING, retracted BOOLEAN, aliases STRING[]
);
CREATE NODE TABLE Author(id STRING PRIMARY KEY, name STRING, aliases STRING[]);
CREATE NODE TABLE Keyword(id STRING PRIMARY KEY, name STRING);
CREATE REL TABLE CITES(FROM Paper TO Paper);
CREATE REL TABLE WROTE(FROM Author TO Paper, position INT64);
CREATE REL TABLE HAS_KEYWORD(FROM Paper TO Keyword);
CREATE REL TABLE COAUTHORED(FROM Author TO Author, papers INT64, last_year INT64);
