// One :Reader for each name, and the index that finds it.
CREATE CONSTRAINT graphrec_reader IF NOT EXISTS FOR (n:Reader) REQUIRE n.name IS UNIQUE
