"""Loading from OpenAlex, arXiv and Zotero. Start with `Fetcher`, and the specs that it runs."""
