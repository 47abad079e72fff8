"""Adding records to a home, and bringing its graph up to them."""
