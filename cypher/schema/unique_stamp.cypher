// One stamp, even when two homes claim an empty database at once.
CREATE CONSTRAINT graphrec_stamp IF NOT EXISTS FOR (n:GraphrecStamp) REQUIRE n.id IS UNIQUE
