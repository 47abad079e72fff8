// The first place in the file that any of the papers in $ids has.
UNWIND $ids AS wanted
MATCH (p:Paper {id: wanted})
RETURN min(offset(id(p))) AS first
