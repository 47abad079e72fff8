"""Every kind of table that graphrec reads. To add a vendor's, declare it in `VENDORS`."""

from graphrec.loaders import references, values
from graphrec.loaders.formats import plain, pubmed, scopus, wos, zotero
from graphrec.loaders.formats.table_format import TableFormat
from graphrec.model.records import Record


def _keywords(*cells: str) -> list[str]:
    return values.split(list(cells))


# The tags head its tab-delimited file, and the names its Excel sheet.
WEB_OF_SCIENCE = TableFormat(
    "wos",
    recognised_by=["TI + PT|UT", "Article Title + UT (Unique WOS ID)"],
    tabs_unquoted=True,
    columns={
        "id": (wos.record_id, "UT|UT (Unique WOS ID)"),
        "doi": "DI|DOI",
        "pmid": "PM|Pubmed Id",
        "title": "TI|Article Title",
        "abstract": "AB|Abstract",
        "year": "PY|Publication Year",
        "date": (wos.date, "PD|Publication Date", "PY|Publication Year", "EA|Early Access Date"),
        "venue": "SO|Source Title",
        "volume": "VL|Volume",
        "pages": "BP|Start Page|AR|Article Number",
        "last_page": "EP|End Page",
        "kind": "DT|Document Type",
        "retracted": (lambda kind: "Retracted Publication" in kind, "DT|Document Type"),
        "authors": (wos.authors, "AF|Author Full Names|AU|Authors|CA|Group Authors", "OI|ORCIDs"),
        "keywords": (wos.keywords, "DE|Author Keywords", "ID|Keywords Plus"),
        "cited": (references.web_of_science, "CR|Cited References"),
    },
)
read_wos_text = wos.text_parser(WEB_OF_SCIENCE.record)

VENDORS = [  # the first that fits wins
    TableFormat(
        "zotero-csv",
        recognised_by=["Key + Item Type + Title"],
        columns={
            "kind": (zotero.row_type, "Item Type", "Title"),
            "id": (lambda key: values.prefixed("zotero", key), "Key"),
            "doi": "DOI",
            "ids": (zotero.other_ids, "Extra", "Url", "Number", "Publication Title"),
            "title": "Title",
            "abstract": "Abstract Note",
            "year": "Publication Year",
            "date": "Date",
            "venue": "Publication Title|Conference Name|Publisher",
            "volume": "Volume",
            "pages": "Pages",
            "url": "Url",
            "authors": (zotero.row_authors, "Author", "Editor", "Item Type"),
            "keywords": (_keywords, "Manual Tags", "Automatic Tags"),
        },
    ),
    WEB_OF_SCIENCE,
    TableFormat(
        "scopus",
        recognised_by=[
            "EID + Title|Titles",
            "Author(s) ID + Title",
            "Title + Year + Source title + Link|Cited by",
        ],
        repair=scopus.realigned,
        columns={
            "kind": (scopus.document_type, "Document Type"),
            "id": (lambda eid, link: scopus.eid_in(eid) or scopus.eid_in(link), "EID", "Link"),
            "doi": "DOI",
            "pmid": "PubMed ID",
            "title": "Title|Titles",
            "abstract": "Abstract",
            "year": "Year",
            "venue": "Source title",
            "volume": "Volume",
            "pages": "Page start|Art. No.",
            "last_page": "Page end",
            "url": "Link",
            "retracted": (lambda kind: kind == "Retracted", "Document Type"),
            "authors": (scopus.authors, "Author full names", "Authors", "Author(s) ID"),
            "keywords": (_keywords, "Author Keywords", "Index Keywords"),
            "cited": (references.scopus, "References"),
        },
    ),
    TableFormat(
        "pubmed",
        recognised_by=["PMID + Title + Journal/Book"],
        columns={
            "id": (lambda pmid: values.prefixed("pmid", pmid), "PMID"),
            "doi": "DOI",
            "title": (pubmed.title, "Title"),
            "year": "Publication Year",
            "venue": "Journal/Book",
            "url": (pubmed.page, "PMID"),
            "open_access_url": (pubmed.free_copy, "PMCID"),
            "authors": (pubmed.row_authors, "Authors"),
        },
    ),
]

# A user's own tables. Their ids are the user's own, as in graphrec's own format.
_TITLE = "title|paper title|document title|article title|item title|primary title"
PAPERS = TableFormat(
    "graphrec",
    recognised_by=[f"{_TITLE}|doi|item doi|pmid|pubmed id|arxiv|arxiv id"],
    to_record=plain.paper,
    columns={
        **{
            field: field
            for field in Record.__struct_fields__
            if field not in ("cited", "described")
        },
        "title": _TITLE,
        "id": "id|paper id|paper|key",
        "doi": "doi|item doi",
        "pmid": "pmid|pubmed id",
        "arxiv": "arxiv|arxiv id",
        "ids": "ids|aliases",
        "abstract": "abstract|summary|abstract note",
        "year": "year|publication year|pub year",
        "date": "date|publication date|published|date published",
        "venue": "venue|journal|conference|source title|publication title|publication|book title"
        "|primary_location.source.display_name",
        "kind": "kind|type|document type",
        "url": "url|link",
        "open_access_url": "open access url|open_access.oa_url",
        "retracted": "retracted|is retracted",
        "authors": "authors|author|author names|authorships.author.display_name",
        "keywords": "keywords|keyword|author keywords|tags|keywords.display_name",
        "references": "references|refs|cites|referenced works",
    },
)
_ENDS = {"citing": "cited", "source": "target", "from": "to", "src": "dst"}
CITATIONS = TableFormat(
    "graphrec",
    recognised_by=[
        f"{citing}{noun} + {cited}{noun}"
        for citing, cited in _ENDS.items()
        for noun in ("", " id", " doi", " paper", " paper id")
    ]
    + [
        f"{citing} + {cited}"
        for citing in ("paper", "paper id", "id", "doi")
        for cited in ("cites", "cited", "cited id", "reference", "reference id", "references")
    ],
    to_record=plain.link,
    columns={},  # "citing" and "cited" are the pair that told it
)
