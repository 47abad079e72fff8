"""Every source record as loaded, and the merge that turns them into one graph."""

from graphrec.catalogue.catalogue import Catalogue
from graphrec.catalogue.report import LoadReport

__all__ = ["Catalogue", "LoadReport"]
