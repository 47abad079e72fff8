// Every loaded paper, with what the index needs of it.
MATCH (p:Paper)
WHERE NOT p.stub
RETURN p.id AS id, p.aliases AS aliases, p.title AS title, p.abstract AS abstract,
       p.venue AS venue, p.year AS year, p.date AS date, p.retracted AS retracted
