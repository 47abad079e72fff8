"""The two graph stores. Each mirrors the merged tables and runs Cypher."""
