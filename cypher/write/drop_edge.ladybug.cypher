// Delete one relationship. Given several pairs, Ladybug would read the whole table.
MATCH (a:Source {id: $source})-[r:TYPE]->(b:Target {id: $target})
DELETE r
