// The papers with the ids in $ids.
UNWIND $ids AS wanted
MATCH (p:Paper {id: wanted})
RETURN p.id AS id, p.stub AS stub, p.title AS title, p.abstract AS abstract, p.year AS year,
       p.date AS date, p.venue AS venue, p.volume AS volume, p.pages AS pages, p.kind AS kind,
       p.doi AS doi, p.url AS url, p.open_access_url AS open_access_url,
       p.retracted AS retracted, p.aliases AS aliases
