"""The home folder: its lock and privacy, its originals, and the stores that follow them."""

from graphrec.home.home import Home

__all__ = ["Home"]
