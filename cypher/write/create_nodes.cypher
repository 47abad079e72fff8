// Create nodes that are known to be missing.
UNWIND $rows AS node
CREATE (n:Source)
SET n = node
RETURN collect(elementId(n)) AS elements
