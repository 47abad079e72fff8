// Create relationships that are known to be missing. Each node is looked up once:
// $sources and $targets are positions in $elements.
CALL () {
  UNWIND $elements AS element
  MATCH (n) WHERE elementId(n) = element
  RETURN collect(n) AS nodes
}
WITH nodes WHERE size(nodes) = size($elements)  // a missing node would shift the positions
UNWIND range(0, size($sources) - 1) AS i
WITH i, nodes[$sources[i]] AS source, nodes[$targets[i]] AS target
CREATE (source)-[r:TYPE]->(target)
WITH i, r WHERE $properties IS NOT NULL
SET r = $properties[i]
