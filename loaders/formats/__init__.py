"""One module for each format: where its entries are, and where their fields are."""
