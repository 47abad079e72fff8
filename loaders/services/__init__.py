"""Clients of OpenAlex, arXiv, Europe PMC and Zotero. They yield records and know nothing of the graph."""
