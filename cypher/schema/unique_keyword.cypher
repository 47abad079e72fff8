// One :Keyword for each id, and the index that finds it.
CREATE CONSTRAINT graphrec_keyword IF NOT EXISTS FOR (n:Keyword) REQUIRE n.id IS UNIQUE
