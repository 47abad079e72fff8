// The number of nodes with one label.
MATCH (:Source) RETURN count(*)
