"""One module for each format: where its records are, and where their fields are."""
