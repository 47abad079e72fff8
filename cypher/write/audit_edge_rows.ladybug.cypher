// What the table $rows, with the `pair` of places in the file of each row, adds to `audit_edges`.
LOAD FROM $rows
RETURN count(*), <each CAST(sum(hash(pair + PROPERTY % 65521)) AS STRING), >CAST(sum(hash(pair)) AS STRING)
