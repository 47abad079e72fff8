"""What databases add to a title in square brackets, such as "[Review] [12 refs]"."""

import polars as pl

from graphrec.catalogue import columns

# Brackets at the end, which may nest once, or be cut off. "[0,1]" and "calix[4]" are no notes.
_NOTE = r"\[(?:\d+|(?:\pL|\d+ ref)(?:[^\[\]]|\[[^\[\]]*(?:\]|$))*)(?:\]|$)"
_NOTES = rf"([\s.?!\]])(?:{_NOTE}[\s.]*)+$"
# These make it another work, unless they point to one, as in "[Erratum appears in …]".
_ANOTHER_WORK = (
    r"(?i)\[(?:(?:part|pt|vol|volume)\b|[ivx]+\]|(?:authors?\W*s? )?(?:reply|response)\b"
    r"|(?:erratum|correction|corrigendum|retraction)(?:\]| to\b| of\b))"
)


def noted() -> pl.Expr:
    """Whether a `title` ends in a note."""
    title = pl.col("title")
    return (title.str.contains(_NOTES) & ~title.str.contains(_ANOTHER_WORK)).fill_null(False)


def bare() -> pl.Expr:
    """A `title` without its notes."""
    return pl.when(noted()).then(pl.col("title").str.replace(_NOTES, "$1")).otherwise("title")


def rekeyed(works: pl.DataFrame) -> pl.DataFrame:
    """With each `title_key` less the notes on its `title`."""
    rows = works["title"].str.contains("[", literal=True).arg_true()
    if rows.is_empty():
        return works
    note = pl.col("title").str.extract(_NOTES, 0)
    key = pl.col("title_key").str.strip_suffix(columns.folded(note))
    keys = works["title", "title_key"][rows].select(
        pl.when(noted() & (key != "")).then(key).otherwise("title_key")
    )
    return works.with_columns(title_key=works["title_key"].clone().scatter(rows, keys.to_series()))
