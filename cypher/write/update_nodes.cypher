// Set our properties; a null removes one. Properties that others added stay.
UNWIND $rows AS node
MATCH (n:Source {id: node.id})
SET n += node
RETURN collect(elementId(n)) AS elements
