"""Papers, authors and their neighbourhoods, by id, name or words."""
