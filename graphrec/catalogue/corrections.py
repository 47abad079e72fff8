"""What a user can put right: join or part papers and people, and delete records."""

from collections.abc import Sequence

import polars as pl
from msgspec.structs import replace

from graphrec.catalogue import authors, columns, successors, versions
from graphrec.catalogue.contents import Contents
from graphrec.catalogue.manifest import AuthorSplit, Corrections
from graphrec.catalogue.papers import identify
from graphrec.catalogue.sources import find_sources, sources_named
from graphrec.errors import NotFoundError, UsageError
from graphrec.model import ids


class _Nodes:
    """The merged papers or authors, found by id or alias."""

    def __init__(self, contents: Contents, kind: str) -> None:
        tables = contents.merged.tables
        self.kind = kind
        self.table = tables.papers if kind == "paper" else tables.authors

    def rows(self, wanted: Sequence[str]) -> list[int]:
        """The distinct rows, in the order asked for."""
        spellings = [*wanted, *map(ids.canonical, wanted)]
        nodes = self.table.select("id", "aliases").with_row_index("row")
        keys = pl.concat(
            [columns.flat(nodes, "aliases", "row").rename({"aliases": "id"}), nodes["row", "id"]]
        )
        found = dict(keys.filter(pl.col("id").is_in(spellings))["id", "row"].iter_rows())
        rows = []
        for id_ in wanted:
            row = found.get(id_, found.get(ids.canonical(id_)))
            if row is None:
                raise NotFoundError(f'No {self.kind} has the id "{id_}".')
            rows.append(row)
        return list(dict.fromkeys(rows))

    def ids(self, wanted: Sequence[str]) -> list[str]:
        return [self.table["id"][row] for row in self.rows(wanted)]

    def keys(self, row: int) -> set[str]:
        return {self.table["id"][row], *self.table["aliases"][row]}


def _handles(contents: Contents, rows: Sequence[int]) -> list[str]:
    return sorted(contents.merged.handles.filter(pl.col("paper").is_in(rows))["handle"])


def _without(groups: tuple[tuple[str, ...], ...], keys: set[str]) -> tuple[tuple[str, ...], ...]:
    return tuple(group for group in groups if keys.isdisjoint(group))


def merge_papers(contents: Contents, wanted: Sequence[str]) -> str:
    """Make these one paper, and return its id."""
    papers = _Nodes(contents, "paper")
    rows = papers.rows(wanted)
    if len(rows) > 1:
        # Naming every record keeps the paper whole when one of its sources goes.
        handles = _handles(contents, rows)
        group = tuple(dict.fromkeys([*map(ids.canonical, papers.ids(wanted)), *handles]))
        old = contents.manifest.corrections
        splits = []
        for sides in old.different_papers:
            rejoined = tuple(key for side in sides if set(side) & set(group) for key in side)
            rest = tuple(side for side in sides if not set(side) & set(group))
            if rest:
                splits.append((rejoined, *rest) if rejoined else rest)
        earlier = [key for other in old.same_papers if set(other) & set(group) for key in other]
        same = (*_without(old.same_papers, set(group)), tuple(dict.fromkeys([*group, *earlier])))
        contents.commit(corrections=replace(old, same_papers=same, different_papers=tuple(splits)))
    return _Nodes(contents, "paper").ids(wanted)[0]


def split_paper(contents: Contents, id_: str, parts: Sequence[str] = ()) -> list[str]:
    """Take out the records that `parts` name by id or source; return the papers' ids.

    Without `parts`, undo the user's merge, or else make each record a paper.
    """
    papers = _Nodes(contents, "paper")
    [row] = papers.rows([id_])
    handles = _handles(contents, [row])
    keys = papers.keys(row) | set(handles)
    old = contents.manifest.corrections
    told = {key for group in old.same_papers if not keys.isdisjoint(group) for key in group}
    unmerged = replace(old, same_papers=_without(old.same_papers, keys))
    if parts:
        leaving = _named_records(contents, handles, parts, id_)
        sides = (tuple(h for h in handles if h not in leaving), tuple(sorted(leaving)))
        if not sides[0]:
            raise UsageError(f"That takes every record out of {id_}; name only those to take out.")
        still_same = tuple(side for side in sides if len(side) > 1 and told.issuperset(side))
        same, splits = unmerged.same_papers + still_same, (*old.different_papers, sides)
        new = replace(old, same_papers=same, different_papers=splits)
    elif told and (len(handles) < 2 or _would_part(contents, unmerged, handles)):
        new = unmerged  # only undo the merge
    elif len(handles) > 1:
        splits = (*old.different_papers, tuple((handle,) for handle in handles))
        new = replace(unmerged, different_papers=splits)
    else:
        raise UsageError(f"{id_} comes from a single record, so there is nothing to split.")
    # A stub's id that a merge gave to this paper is no id of its records.
    freed = pl.col("name").is_null() & pl.col("id").is_in(list(told - set(handles)))
    contents.commit(corrections=new, issued=contents.issued.filter(~freed))
    rows = contents.merged.handles.filter(pl.col("handle").is_in(handles))["paper"]
    return contents.merged.tables.papers["id"].gather(rows.unique().sort()).to_list()


def _would_part(contents: Contents, corrections: Corrections, handles: list[str]) -> bool:
    """Whether these records would be several papers under `corrections`."""
    found = identify(versions.fold(contents.records), corrections, contents.issued).records
    return found.filter(pl.col("handle").is_in(handles))["paper"].n_unique() > 1


def _named_records(
    contents: Contents, handles: list[str], parts: Sequence[str], id_: str
) -> set[str]:
    """The handles of a paper's records that `parts` name, by an id or by their source."""
    records = contents.records.filter(pl.col("handle").is_in(handles))
    chosen: set[str] = set()
    for part in parts:
        key = ids.canonical(part)
        found = records.filter(pl.col("handle") == key)
        if found.is_empty():
            sources = sources_named(records["source"].unique().to_list(), part)
            found = records.filter(
                pl.col("ids").list.contains(key) | pl.col("source").is_in(sources)
            )
        if found.is_empty():
            known = "; ".join(f"{a} from {b}" for a, b in records["handle", "source"].rows())
            raise NotFoundError(f'No record of {id_} goes by "{part}". Its records: {known}.')
        chosen.update(found["handle"])
    return chosen


def merge_authors(contents: Contents, wanted: Sequence[str]) -> str:
    """Make these one person, and return their id."""
    people = _Nodes(contents, "author")
    rows = people.rows(wanted)
    spelled = {ids.canonical(key) for row in rows for key in people.keys(row)}
    orcids = sorted(key for key in spelled if ids.namespace(key) == "orcid")
    if len(orcids) > 1:
        raise UsageError(f"Different ORCIDs are different people: {', '.join(orcids)}.")
    if len(rows) > 1:
        old = contents.manifest.corrections
        same = (*old.same_authors, tuple(people.ids(wanted)))
        contents.commit(corrections=replace(old, same_authors=same))
    return _Nodes(contents, "author").ids(wanted)[0]


def split_author(contents: Contents, id_: str, papers: Sequence[str] = ()) -> list[str]:
    """Give `papers` to a namesake, or without any undo the user's merge. Returns the ids."""
    people, tables = _Nodes(contents, "author"), contents.merged.tables
    [row] = people.rows([id_])
    keys = people.keys(row)
    old = contents.manifest.corrections
    if not papers:
        merged = [key for group in old.same_authors if not keys.isdisjoint(group) for key in group]
        if not merged:
            raise UsageError(f"Name the papers that someone other than {id_} wrote.")
        contents.commit(corrections=replace(old, same_authors=_without(old.same_authors, keys)))
        return _Nodes(contents, "author").ids([id_, *merged])

    written = contents.merged.mentions.filter(author=row).drop_nulls("name")
    names = {tables.papers["id"][paper]: name for paper, name in written["paper", "name"].rows()}
    leaving = sorted(_Nodes(contents, "paper").ids(papers))
    if foreign := [paper for paper in leaving if paper not in names]:
        raise UsageError(f"{id_} is not an author of {foreign[0]}.")
    staying = [paper for paper in names if paper not in leaving]
    if not staying:
        raise UsageError(f"Those are all the papers of {id_}; name only the namesake's.")
    author, name = people.table["id"][row], people.table["name"][row]
    split = AuthorSplit(
        author,
        kept=(staying[0], names[staying[0]]),
        new_id=authors.new_id(name, " ".join([author, *leaving])),
        moved=tuple((paper, names[paper]) for paper in leaving),
    )
    same = _without(old.same_authors, {split.new_id})
    splits = (*old.different_authors, split)
    contents.commit(corrections=replace(old, same_authors=same, different_authors=splits))
    [paper] = _Nodes(contents, "paper").rows(staying[:1])
    kept = contents.merged.mentions.filter(paper=paper, name=split.kept[1])["author"][0]
    people = _Nodes(contents, "author")
    return people.ids([people.table["id"][kept], split.new_id])


def remove_papers(contents: Contents, wanted: Sequence[str]) -> int:
    """Delete every record of these papers, and count the papers."""
    papers = _Nodes(contents, "paper")
    rows = papers.rows(wanted)
    described = set(contents.merged.handles.filter(pl.col("paper").is_in(rows))["paper"])
    if stubs := [row for row in rows if row not in described]:
        raise UsageError(
            f"{papers.table['id'][stubs[0]]} is only cited, and goes with the citing papers."
        )
    _remove(contents, pl.col("handle").is_in(_handles(contents, rows)))
    return len(rows)


def remove_source(contents: Contents, name: str) -> int:
    """Delete, and count, the records of a service, a file, or the files in a folder."""
    found = [source.name for source in find_sources(contents.manifest.sources, name)]
    before = contents.records.height
    _remove(contents, pl.col("source").is_in(found))
    return before - contents.records.height


def _remove(contents: Contents, doomed: pl.Expr) -> None:
    """Delete records, first tying authors' ids to papers that stay."""
    staying = contents.records.filter(~doomed)
    merged = contents.merged
    rows = merged.handles.join(staying, on="handle", how="semi")["paper"]
    keys = merged.tables.authors.select(key=pl.concat_list("id", "aliases")).with_row_index(
        "person"
    )
    named = merged.mentions.filter(pl.col("paper").is_in(rows.implode())).rename(
        {"author": "person"}
    )
    earlier = contents.issued.drop_nulls("name")
    ties = authors.ties(
        earlier["id"], columns.flat(keys, "key", "person"), named, merged.tables.papers
    )
    gone = merged.handles.filter(~pl.col("paper").is_in(rows.implode()))
    removed = successors.remembered(contents.records.join(gone, on="handle", how="semi"))
    issued, removed = pl.concat([contents.issued, ties]), pl.concat([contents.removed, removed])
    contents.commit(staying, issued=issued, removed=removed)
