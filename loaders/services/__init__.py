"""Clients of outside services. They yield records and know nothing of the graph."""
