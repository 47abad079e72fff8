"""Clients of OpenAlex, arXiv and Zotero. They yield records and know nothing of the graph."""
