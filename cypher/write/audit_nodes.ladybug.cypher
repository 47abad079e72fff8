// A checksum of the table $rows, and one of the nodes that should equal it, whatever their order.
LOAD FROM $rows RETURN CAST(sum(hash({<properties> id: id})) AS STRING) UNION ALL
MATCH (n:Source) RETURN CAST(sum(hash({<n.properties> id: n.id})) AS STRING)
