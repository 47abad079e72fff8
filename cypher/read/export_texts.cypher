// The texts of the loaded papers: share $part of $parts.
// Ladybug holds a whole result in memory, several times over.
MATCH (p:Paper)
WHERE NOT p.stub AND size(p.title) % $parts = $part
RETURN p.id AS id, p.title AS title, p.abstract AS abstract
