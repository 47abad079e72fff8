// x
UNWIND $groups AS g
MATCH (a) WHERE elementId(a) = g.source
UNWIND range(0, size(g.target) - 1) AS i
MATCH (b) WHERE elementId(b) = g.target[i]
CREATE (a)-[:TYPE]->(b)
