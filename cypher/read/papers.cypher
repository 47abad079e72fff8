// The papers with the ids in $ids, with a column for each property.
UNWIND $ids AS wanted
MATCH (p:Paper {id: wanted})
RETURN <paper properties>
