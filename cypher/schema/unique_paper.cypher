// One :Paper for each id, and the index that finds it.
CREATE CONSTRAINT graphrec_paper IF NOT EXISTS FOR (n:Paper) REQUIRE n.id IS UNIQUE
