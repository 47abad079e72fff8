// One :Author for each id, and the index that finds it.
CREATE CONSTRAINT graphrec_author IF NOT EXISTS FOR (n:Author) REQUIRE n.id IS UNIQUE
