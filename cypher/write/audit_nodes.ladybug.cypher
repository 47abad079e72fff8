// The number and a checksum of the nodes with one label, whatever their order.
MATCH (n:Source) RETURN count(*), CAST(sum(hash({<each PROPERTY: n.PROPERTY, >id: n.id})) AS STRING)
