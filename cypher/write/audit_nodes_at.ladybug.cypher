// `audit_nodes` for the nodes whose ids are in the table $rows.
LOAD FROM $rows
MATCH (n:Source {id: id})
RETURN count(*), CAST(sum(hash({<each PROPERTY: n.PROPERTY, >id: n.id})) AS STRING)
