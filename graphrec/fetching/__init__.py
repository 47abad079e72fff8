"""Loading from OpenAlex, arXiv, Europe PMC and Zotero. Start with `Fetcher`, and the specs that it runs."""
