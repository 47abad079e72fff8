"""Neo4j Browser: ready queries, links into it, and what is published for it."""
