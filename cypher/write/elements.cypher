// The element ids of these nodes, in order.
UNWIND $ids AS id
MATCH (n:Source {id: id})
RETURN collect(elementId(n)) AS elements
