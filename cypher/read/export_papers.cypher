// Every paper and stub, without its text. The checksum tells which ones the index holds already.
MATCH (p:Paper)
RETURN p.id AS id, p.aliases AS aliases, p.stub AS stub, p.graphrec_digest AS checksum,
       p.venue AS venue, p.year AS year, p.date AS date, p.kind AS kind,
       p.retracted AS retracted
