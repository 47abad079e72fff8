// What the table $rows, whose ends are places in the file, adds to `audit_edges`.
LOAD FROM $rows RETURN count(*), CAST(sum(hash({<properties> ends: source * 4294967296 + target})) AS STRING)
