// The number of relationships of one type.
MATCH (:Source)-[:TYPE]->(:Target) RETURN count(*)
