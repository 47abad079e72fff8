"""Every kind of table that graphrec reads. To add a vendor's, declare it in `VENDORS`."""

from graphrec.loaders import bylines, references, values
from graphrec.loaders.formats import embase, openalex, plain, pubmed, scopus, vendors, wos, zotero
from graphrec.loaders.formats.table_format import COMMON, TableFormat
from graphrec.model.details import DETAILS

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
        "authors": (wos.authors, "AF|Author Full Names|AU|Authors|CA|Group Authors", "OI|ORCIDs"),
        "keywords": (wos.keywords, "DE|Author Keywords", "ID|Keywords Plus"),
        "cited": (references.web_of_science, "CR|Cited References"),
    },
)
read_wos_text = wos.text_parser(WEB_OF_SCIENCE.record)

# The keys of Rayyan, Covidence, EBSCO, Embase and Cochrane are no ids, since one paper has several.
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
            "keywords": (vendors.keywords, "Manual Tags", "Automatic Tags"),
        },
    ),
    embase.OVID,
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
            "retracted": (values.says_retracted, "Document Type"),
            "authors": (scopus.authors, "Author full names", "Authors", "Author(s) ID"),
            "keywords": (vendors.keywords, "Author Keywords", "Index Keywords"),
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
    embase.TABLE,
    TableFormat(
        "lens",
        recognised_by=["Lens ID + Title"],
        columns={
            "kind": (vendors.lens_kind, "Publication Type"),
            "id": (vendors.lens_id, "Lens ID"),
            "date": "Date Published",
            "venue": "Source Title",
            "url": "External URL|Source URLs",
            "authors": (bylines.separated, "Author/s"),
            "keywords": (vendors.keywords_and_terms, "Keywords|Fields of Study", "MeSH Terms"),
            "cited": (vendors.lens_references, "References"),
        },
    ),
    TableFormat(
        "dimensions",
        recognised_by=["Title + Dimensions URL", "Title + Publication ID + PubYear|Rank"],
        columns={
            "id": (references.dimensions_id, "Publication ID|Dimensions URL"),
            "year": "PubYear",
            "date": "Publication Date|Publication Date (print)|Publication Date (online)",
            "venue": "Source title|Source title/Anthology title|Anthology title",
            "pages": "Pagination",
            "url": "Source Linkout|Dimensions URL",
            "authors": (bylines.separated, "Authors"),
            "keywords": (vendors.keywords_and_terms, "Keywords", "MeSH terms"),
            "cited": (references.dimensions, "Cited references"),
        },
    ),
    TableFormat(
        "openalex",
        recognised_by=[
            "display_name + doi|publication_year",
            "title|display_name + authorships.author.display_name|authorships.author.id"
            "|primary_location.source.display_name|open_access.oa_url",
            "Title + Work ID + Citation count|Open access|Author IDs|Source IDs|Cites",
            "Title + Author + Citation count + Open access",
        ],
        columns={
            "kind": (openalex.row_type, "type"),
            "id": (lambda cell: next(iter(openalex.row_ids(cell)), None), "id|Work ID"),
            "doi": "doi|ids.doi",
            "pmid": "ids.pmid|PMID|PubMed",
            "title": "title|display_name",
            "venue": "primary_location.source.display_name|primary_location_display_name"
            "|host_venue_display_name|Source",
            "volume": "biblio.volume",
            "pages": "biblio.first_page",
            "last_page": "biblio.last_page",
            "url": "primary_location.landing_page_url",
            "open_access_url": "open_access.oa_url|oa_url|best_oa_location.pdf_url",
            "retracted": "is_retracted|Retracted",
            "authors": (
                openalex.row_authors,
                "authorships.author.display_name|authorships.raw_author_name|author_names|Author",
                "authorships.author.id|Author IDs",
                "authorships.author.orcid|author_orcids|ORCID",
            ),
            "keywords": (lambda cell: values.split(cell, "|"), "keywords.display_name|Keyword"),
            "references": (openalex.row_ids, "referenced_works|Cites"),
        },
    ),
    TableFormat(
        "refworks",
        recognised_by=["Title Primary"],
        tabs_unquoted=True,
        columns={
            "title": "Title Primary|Original Foreign Title",
            "year": "Pub Year",
            "date": "Pub Date Free From|Pub Date Free Form",
            "venue": "Periodical Full|Periodical Abbrev|Title Secondary|Publisher",
            "last_page": "Other Pages",
            "url": "URL|Links",
            "authors": (bylines.separated, "Authors, Primary"),
        },
    ),
    TableFormat(
        "covidence",
        recognised_by=["Title + Covidence #", "Title + Published Year + Published Month"],
        columns={
            "year": "Published Year",
            "month": "Published Month",
            "venue": "Journal",
        },
    ),
    TableFormat(
        "rayyan",
        recognised_by=["key + title + pubmed_id + pmc_id", "key + title + month + day + issn"],
        columns={
            "year": "year",
            "date": (vendors.rayyan_date, "year", "month", "day"),
            "venue": "journal|publisher",
            "authors": (vendors.rayyan_authors, "authors"),
        },
    ),
    TableFormat(
        "publish-or-perish",
        recognised_by=["Cites + Title + ArticleURL|CitesURL|GSRank"],
        columns={
            "venue": "Source",
            "volume": (vendors.unless_zero, "Volume"),
            "pages": (vendors.unless_zero, "StartPage"),
            "last_page": (vendors.unless_zero, "EndPage"),
            "url": "ArticleURL",
            "open_access_url": "FullTextURL",
            "authors": (lambda cell: values.split(cell, ";,"), "Authors"),
        },
    ),
    TableFormat(
        "springer",
        recognised_by=["Item Title + Item DOI + Content Type|Book Series Title|Journal Volume"],
        columns={
            "title": "Item Title",
            "venue": "Publication Title|Book Series Title",
            "volume": "Journal Volume",
            "kind": "Content Type",
            "authors": (bylines.run_together, "Authors"),
        },
    ),
    TableFormat(
        "ieee",
        recognised_by=[
            "Document Title + Document Identifier|IEEE Terms|PDF Link|Date Added To Xplore"
        ],
        columns={
            "title": "Document Title",
            "venue": "Publication Title",
            "kind": "Document Identifier",
            "url": "PDF Link",
            "keywords": (
                lambda *cells: values.split(list(cells), ";,"),
                *("Author Keywords", "IEEE Terms", "INSPEC Controlled Terms", "Mesh_Terms"),
            ),
        },
    ),
    TableFormat(
        "ebsco",
        recognised_by=[
            "title|Article Title + plink|longDbName",
            "Article Title + Author + Journal Title + Publication Date",
        ],
        columns={
            "date": "Publication Date|coverDate",
            "venue": "Journal Title|source",
            "pages": "First Page|pageStart",
            "last_page": (
                lambda last, first, count: last or vendors.ebsco_pages(first, count),
                *("pageEnd", "First Page|pageStart", "Page Count"),
            ),
            "kind": "Doctype|docTypes|pubType|pubTypes|isiType",
            "url": "plink",
            "authors": (bylines.separated, "Author|authors|contributors"),
            "keywords": (vendors.keywords, "Keywords", "Subjects"),
        },
    ),
    TableFormat(
        "cochrane",
        recognised_by=["Title + CENTRAL ID|Cochrane Review ID|Cochrane Review Group Code"],
        columns={
            "venue": "Source",
            "authors": (bylines.separated, "Author(s)"),
            "keywords": (values.index_terms, "Keywords"),
        },
    ),
]

# A user's own tables. Their ids are the user's own, as in graphrec's own format.
PAPERS = TableFormat(
    "graphrec",
    recognised_by=[],  # but by what `fitted` finds
    to_record=plain.paper,
    columns={
        **{field: field for field in DETAILS},
        **COMMON,
        "id": "id|paper id|paper|key",
        "ids": "ids|aliases",
        "retracted": "retracted|is retracted",
        "keywords": f"{COMMON['keywords']}|tags",
        "references": "references|refs|cites|referenced works|cited references",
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
FIELDS = (*PAPERS.columns, "citing", "cited")  # those that a user may give a column for
