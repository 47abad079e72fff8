// An empty table of co-authorships, which every load fills whole.
DROP TABLE IF EXISTS COAUTHORED;
CREATE REL TABLE COAUTHORED(FROM Author TO Author, papers INT64, last_year INT64);
