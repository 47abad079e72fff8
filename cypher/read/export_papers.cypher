// The loaded papers, with what the index needs of them: share $part of $parts.
// Ladybug holds a whole result in memory, several times over.
MATCH (p:Paper)
WHERE NOT p.stub AND size(p.title) % $parts = $part
RETURN p.id AS id, p.aliases AS aliases, p.title AS title, p.abstract AS abstract,
       p.venue AS venue, p.year AS year, p.date AS date, p.retracted AS retracted
