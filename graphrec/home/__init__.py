"""The home folder: its lock and privacy, its originals, and the stores that follow them."""
