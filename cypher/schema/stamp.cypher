// Which home owns the graph, and which revision it holds. No row before the first load.
MATCH (stamp:GraphrecStamp)
RETURN properties(stamp) AS stamp
