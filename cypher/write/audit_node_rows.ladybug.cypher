// What the table $rows adds to `audit_nodes`.
LOAD FROM $rows RETURN count(*), CAST(sum(hash({<each PROPERTY: PROPERTY, >id: id})) AS STRING)
