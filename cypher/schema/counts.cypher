// Totals by label and type. Naming one end only lets Neo4j answer from its counters.
CALL () { MATCH (n:Paper) RETURN count(n) AS Paper }
CALL () { MATCH (n:Author) RETURN count(n) AS Author }
CALL () { MATCH (n:Keyword) RETURN count(n) AS Keyword }
CALL () { MATCH (:Paper)-[r:CITES]->() RETURN count(r) AS CITES }
CALL () { MATCH (:Author)-[r:WROTE]->() RETURN count(r) AS WROTE }
CALL () { MATCH (:Paper)-[r:HAS_KEYWORD]->() RETURN count(r) AS HAS_KEYWORD }
CALL () { MATCH (:Author)-[r:COAUTHORED]->() RETURN count(r) AS COAUTHORED }
RETURN Paper, Author, Keyword, CITES, WROTE, HAS_KEYWORD, COAUTHORED
