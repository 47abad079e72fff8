// Delete nodes with all their relationships.
UNWIND $elements AS element
MATCH (n:Source) WHERE elementId(n) = element
DETACH DELETE n
