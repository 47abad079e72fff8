// Every paper and stub, without its text.
MATCH (p:Paper)
RETURN p.id AS id, p.aliases AS aliases, p.stub AS stub,
       p.venue AS venue, p.year AS year, p.date AS date, p.kind AS kind,
       p.retracted AS retracted
