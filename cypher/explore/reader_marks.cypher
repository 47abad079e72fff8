// A reader's marks and list
// The papers that a publishing reader marked or was offered, and the citations among them.
// :param reader => 'a name'
MATCH link = (reader:Reader {name: $reader})-[:MARKED|RECOMMENDED]->(paper:Paper)
RETURN link, [path = (paper)-[:CITES]->(other) WHERE (reader)-->(other) | path] AS citations
LIMIT 100
