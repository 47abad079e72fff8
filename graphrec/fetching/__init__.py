"""Loading from outside services. Start with `Fetcher`, and the specs that it runs."""
