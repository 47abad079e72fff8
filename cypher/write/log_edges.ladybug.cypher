// Add the table $rows as relationships, likewise. Two MATCH clauses have crashed Ladybug.
LOAD FROM $rows
MATCH (a:Source {id: source}), (b:Target {id: target})
CREATE (a)-[:TYPE {<list PROPERTY: PROPERTY>}]->(b)
