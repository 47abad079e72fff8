"""The columns that the catalogue stores."""

import polars as pl

OWN_FORMAT = "graphrec"

_TEXT = pl.String()
_TEXTS = pl.List(_TEXT)
PERSON = pl.Struct({"name": _TEXT, "id": _TEXT, "ids": _TEXTS})
_CITATION = pl.Struct(
    {"author": _TEXT, "year": pl.Int64(), "title": _TEXT}
    | dict.fromkeys(["venue", "volume", "page"], _TEXT)
)

# Single values, of which a merged paper takes the best.
DETAILS: dict[str, pl.DataType] = {
    "title": _TEXT,
    "abstract": _TEXT,
    "year": pl.Int64(),
    **dict.fromkeys(["date", "venue", "volume", "pages", "kind", "url", "open_access_url"], _TEXT),
}
LISTS: dict[str, pl.DataType] = {
    "ids": _TEXTS,
    "authors": pl.List(PERSON),
    "keywords": _TEXTS,
    "references": _TEXTS,
    "cited": pl.List(_CITATION),
}
# A `Record`. Whatever is empty is null.
FIELDS: dict[str, pl.DataType] = {"id": _TEXT, **DETAILS, "retracted": pl.Boolean(), **LISTS}

# A stored record. Ids are canonical, but for `id` and authors' `id` in the own format.
RECORDS: dict[str, pl.DataType] = {
    **FIELDS,
    "handle": _TEXT,  # the canonical `id`, else the first fingerprint that the record had
    "fingerprint": _TEXT,  # an id made from the content, for a record that has no `id`
    "local": _TEXT,  # its key inside its file
    "title_key": _TEXT,
    "source": _TEXT,
    "format": _TEXT,
    "space": _TEXT,  # the namespace of own-format ids, "" by default; null for other formats
    "sequence": pl.Int64(),  # rises with the order of loading
}

# Ids that were handed out, each with a place where its paper or person can be found again.
ISSUED: dict[str, pl.DataType] = {
    "id": _TEXT,
    "paper": _TEXT,  # the id that its paper has now; for an author, that of one of their papers
    "name": _TEXT,  # the author's name on that paper; null for a paper's id
}
