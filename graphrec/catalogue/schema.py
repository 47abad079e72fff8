"""The columns that the catalogue stores, and the words that its modules use for them."""

import polars as pl

from graphrec.model.details import DETAILS, Link, details_of
from graphrec.model.tables import COLUMN_TYPES, TEXT, TEXTS

OWN_FORMAT = "graphrec"  # our JSON Lines and plain tables, whose ids the user chose

VALUES, FLAGS = details_of(str, Link, int), details_of(bool)
_CITATION = pl.Struct(
    {"author": TEXT, "year": pl.Int64()} | dict.fromkeys(["title", "venue", "volume", "page"], TEXT)
)
LISTS: dict[str, pl.DataType] = {
    "ids": TEXTS,
    "authors": pl.List(pl.Struct({"name": TEXT, "id": TEXT, "ids": TEXTS})),
    "keywords": TEXTS,
    "references": TEXTS,
    "cited": pl.List(_CITATION),
    "described": pl.List(pl.Struct({"id": TEXT, "work": _CITATION})),
}
# A `Record`. Whatever is empty is null.
FIELDS = {"id": TEXT, **{name: COLUMN_TYPES[type_] for name, type_ in DETAILS.items()}, **LISTS}

# A stored record. Ids are canonical, but for `id` and authors' `id` in the own format.
RECORDS: dict[str, pl.DataType] = {
    **FIELDS,
    # The lasting name of a record, which its later versions share: its canonical `id`, or else
    # the first fingerprint that it had.
    "handle": TEXT,
    "fingerprint": TEXT,  # an id made from the content, for a record that has no `id`
    "local": TEXT,  # its key inside its file, such as a BibTeX key
    "title_key": TEXT,  # its title, `columns.folded`
    "source": TEXT,
    "format": TEXT,
    "space": TEXT,  # the --namespace of an own-format record, "" by default; null for other formats
    "sequence": pl.Int64(),  # rises with the order of loading
}

# Issued ids are those that users may have seen, and so must go on resolving after any later merge.
# Each is stored with a place where its paper or person can be found again.
ISSUED: dict[str, pl.DataType] = {
    "id": TEXT,
    "paper": TEXT,  # the id that its paper has now; for an author, that of one of their papers
    "name": TEXT,  # the author's name on that paper; null for a paper's id
}
