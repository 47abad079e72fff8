"""Retracted papers, and notices about papers, as their titles and abstracts tell.

Many sources have no field for either. The words count only where they stand as a label, so that
"Retracted articles in oncology" and "Correction of motion artefacts" stay ordinary papers.
"""

import polars as pl

from graphrec.catalogue import columns
from graphrec.model.records import NOTICE, SAYS_WITHDRAWN

_BREAK = r"(?:\s*[:.—]|\s+[-–])"  # between a label and a title; a hyphen in a word is none
_END = rf"(?:{_BREAK}|\s*$)"
_QUOTE = r"""\s*["“”‘'`«„]"""
_ITEM = "(?:article|paper|chapter|manuscript|publication)"
_GONE = rf"(?:{_ITEM} )?(?:retracted|withdrawn)(?: {_ITEM})?"
_LABELS = (
    rf"^(?:{_GONE}|removed|temporary removal){_END}",
    rf"^[\[(]{_GONE}[\])]",
    rf"(?:[\[(]|{_BREAK}\s*){_GONE}[\])]?\.?$",
    r"(?-i:^(?:RETRACTED|WITHDRAWN)(?: ARTICLE)? (?<word>(?:A )?[A-Z]?[a-z]))",
    rf"[\[(](?:(?:retracted|withdrawn) {_ITEM}\. see|retraction in|retracted in)\b.*",  # WoS, Ovid
    # IEEE puts these on the paper itself.
    r"^notice of (?:retraction|removal|violation of ieee publication principles)\b",
)
_WHOSE = r"(?:(?:author|publisher|editor)(?:['’]?s)?['’]? |editorial |addendum(?:-| and ))?"
_ERRATUM = "(?:erratum|errata|corrigendum|corrigenda)(?: and addendum)?"
_NOTICES = (
    rf"^\[?{_WHOSE}(?:erratum|corrigendum)\b",
    rf"^\[?{_WHOSE}(?:errata|corrigenda|expression of concern|statement of retraction"
    rf"|(?:retraction|withdrawal|correction) (?:note|notice|statement))"
    rf"(?:{_END}|{_QUOTE}| (?:to|for|on|regarding)\b)",
    rf"^\[?{_WHOSE}(?:corrections?|retraction)(?: (?:to|for|of))?(?:{_END}|{_QUOTE})",
    r"^(?:correction|retraction) (?:to|for) .{1,40}(?: et al\b|\d{4}; ?\d+:)",  # PNAS, Lancet
    rf"(?:{_BREAK}\s*{_ERRATUM}|[\[(]{_ERRATUM}[\])])\.?$",
    r"""["”]: (?:correction|retraction)\b""",  # APA
    r"\((?:(?:retraction|expression of concern) of )?vol\.? \d+, (?:pg|art)\b[^()]*\)$",  # WoS
    r"\([^()]+ \(\d{4}\) \d+\b[^()]*\([^()]*\d\)\)$",  # Embase
)


def _matches(column: str, *patterns: str) -> pl.Expr:
    return pl.col(column).str.contains(f"(?i){'|'.join(patterns)}").fill_null(False)


def with_retractions(records: pl.DataFrame) -> pl.DataFrame:
    """Set `retracted` where a title or abstract says so, and key such a title without its label."""
    labelled = records.select(_matches("title", *_LABELS)).to_series()
    bare = pl.col("title").str.replace_all(f"(?i){'|'.join(_LABELS)}", "${word}")
    keys = records.filter(labelled).select(pl.coalesce(columns.folded(bare), "title_key"))
    # Looking for the words alone is ten times as fast, and leaves few abstracts to read.
    worded = pl.col("abstract").str.contains("(?i-u)withdrawn|retracted")
    abstracts = records.select(pl.when(worded).then("abstract"))
    told = abstracts.select(_matches("abstract", SAYS_WITHDRAWN)).to_series()
    said = pl.lit(labelled | told) | _matches("title", SAYS_WITHDRAWN)
    return records.with_columns(
        retracted=pl.col("retracted") | said,
        title_key=records["title_key"].clone().scatter(labelled.arg_true(), keys.to_series()),
    )


def is_notice() -> pl.Expr:
    """Whether a `title` is that of an erratum, a retraction note or the like."""
    return _matches("title", *_NOTICES)


def with_notices(papers: pl.DataFrame) -> pl.DataFrame:
    """Give notices the kind `NOTICE`."""
    kind = pl.when(is_notice()).then(pl.lit(NOTICE)).otherwise("kind")
    return papers.with_columns(kind=kind)
