// Goes before an export, to limit it to the papers in $ids.
MATCH (p:Paper) WHERE p.id IN $ids
