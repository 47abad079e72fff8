// What a take-over could delete: the ids of all nodes, and how much is published.
CALL () { MATCH (n:Paper) RETURN collect(n.id) AS papers }
CALL () { MATCH (n:Author) RETURN collect(n.id) AS authors }
CALL () { MATCH (n:Keyword) RETURN collect(n.id) AS keywords }
RETURN papers, authors, keywords,
       COUNT { (:Reader) } AS readers,
       COUNT { (:Reader|Author)-[:RECOMMENDED]->(:Paper) } AS recommendations
