"""The same invented papers in every format, written as each producer writes them.

Tests load three of them; the benchmark loads a hundred thousand.
"""

import csv
import io
import json
from dataclasses import dataclass

ABSTRACT = "We count the kelp in tide pools over ten seasons, and find that it thrives. " * 6
ABSTRACT = ABSTRACT.strip()
VENUE = "Shore Letters"
SICI = "10.5555/(sici)1097(1999)5:1<3::aid-x>3.0.co;2-h"  # a DOI full of separators


@dataclass
class Sample:
    n: int

    def __post_init__(self):
        self.title = f"Kelp, crabs and café culture in pool {self.n}"
        self.doi = f"10.5555/pool.{self.n}"
        self.cites = f"10.5555/pool.{self.n + 1}"
        self.year = 2001 + self.n % 20
        self.arxiv = f"{self.year % 100:02}{self.n // 90_000 + 1:02}.{self.n % 90_000:05}"


def table(header, rows, **dialect):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows([header, *rows])
    return out.getvalue()


def lines(entry):
    return lambda papers: "".join(json.dumps(entry(p), ensure_ascii=False) + "\n" for p in papers)


def array(entry, before="", after=""):
    def write(papers):
        entries = ",\n".join(json.dumps(entry(p), ensure_ascii=False) for p in papers)
        return f"{before}[\n{entries}\n]{after}\n"

    return write


def each(record, before="", after=""):
    return lambda papers: before + "".join(map(record, papers)) + after


def inverted(text):
    index = {}
    for position, word in enumerate(text.split()):
        index.setdefault(word, []).append(position)
    return index


def own(p):
    authors = [{"id": "a1", "name": "Ada Müller"}, {"id": "a2", "name": "Bo Chen"}]
    return {
        **{"id": f"p{p.n}", "doi": p.doi, "title": p.title, "abstract": ABSTRACT, "year": p.year},
        **{"venue": VENUE, "authors": authors, "keywords": ["kelp"], "references": [p.cites]},
    }


def openalex(p):
    return {
        "id": f"https://openalex.org/W{p.n + 1}",
        "doi": f"https://doi.org/{p.doi}",
        "title": p.title,
        "publication_year": p.year,
        "type": "article",
        "primary_location": {"source": {"display_name": VENUE}},
        "authorships": [
            {"author": {"id": "https://openalex.org/A1", "display_name": "Ada Müller"}},
            {"author": {"id": None, "display_name": None}, "raw_author_name": "Bo Chen"},
        ],
        "abstract_inverted_index": inverted(ABSTRACT),
        "referenced_works": [f"https://openalex.org/W{p.n + 2}"],
    }


def csl(p):
    return {
        **{"id": f"k{p.n}", "type": "article-journal", "title": p.title, "DOI": p.doi},
        **{"abstract": ABSTRACT, "container-title": VENUE, "issued": {"date-parts": [[p.year]]}},
        "author": [{"family": "Müller", "given": "Ada"}, {"family": "Chen", "given": "Bo"}],
    }


def crossref(p):
    return csl(p) | {
        **{"type": "journal-article", "title": [p.title], "container-title": [VENUE]},
        "abstract": f"<jats:title>Abstract</jats:title><jats:p>{ABSTRACT}</jats:p>",
        **{"reference-count": 1, "reference": [{"key": "r1", "DOI": p.cites}]},
    }


def zotero(p):
    data = {
        **{"key": f"K{p.n:07}", "itemType": "journalArticle", "title": p.title, "DOI": p.doi},
        **{"abstractNote": ABSTRACT, "publicationTitle": VENUE, "date": str(p.year)},
        "creators": [
            {"creatorType": "author", "firstName": "Ada", "lastName": "Müller"},
            {"creatorType": "author", "name": "Bo Chen"},
            {"creatorType": "editor", "firstName": "Cy", "lastName": "Editor"},
        ],
    }
    return {"key": data["key"], "version": 1, "data": data}


def semantic_scholar(p):
    return {
        **{"paperId": f"{p.n:040x}", "externalIds": {"DOI": p.doi}, "title": p.title},
        **{"abstract": ABSTRACT, "venue": VENUE, "year": p.year},
        "authors": [{"authorId": "1", "name": "Ada Müller"}, {"authorId": None, "name": "Bo Chen"}],
        "references": [{"paperId": f"{p.n + 1:040x}"}, {"paperId": None}],
    }


def arxiv_snapshot(p):
    return {
        **{"id": p.arxiv, "title": p.title.replace("é", "\\'e"), "doi": p.doi},
        **{"journal-ref": VENUE, "abstract": f"  {ABSTRACT}\n", "categories": "q-bio.PE"},
        "versions": [{"version": "v1", "created": f"Mon, 2 Apr {p.year} 19:18:42 GMT"}],
        "authors_parsed": [["Müller", "Ada", ""], ["Chen", "Bo", ""]],
    }


def aminer(p):
    return {
        **{"id": p.n + 1, "title": p.title, "doi": p.doi, "year": p.year, "n_citation": 0},
        **{"venue": {"raw": VENUE}, "references": [p.n + 2]},
        "authors": [{"name": "Ada Müller", "id": 1}, {"name": "Bo Chen"}],
        "indexed_abstract": {"InvertedIndex": inverted(ABSTRACT)},
    }


def bibtex(p):
    title = p.title.replace("é", "{\\'e}").replace("Kelp", "{Kelp}")
    return (
        f'@Article{{k{p.n},\n  author = {{M{{\\"u}}ller, Ada and\n    Bo Chen}},\n'
        f'  title = {{{title}}},\n  journal = sl # " Letters",\n  year = {p.year},\n'
        f"  doi = {{{p.doi}}},\n  abstract = {{{ABSTRACT}}},\n}}\n\n"
    )


def ris(p):
    return (
        f"TY  - JOUR\nTI  - {p.title}\nAU  - Müller, Ada\nAU  - Chen, Bo\nT2  - {VENUE}\n"
        f"PY  - {p.year}\nDO  - {p.doi}\nAB  - {ABSTRACT}\n"
        f"N1  - References: Doe, J., (1999) Pools, 3, p. 14. , https://doi.org/{p.cites}\n"
        "ER  - \n\n"
    )


def wos_text(p):
    return (
        f"PT J\nAU Muller, A\n   Chen, B\nAF Müller, Ada\n   Chen, Bo\nTI {p.title[:15]}\n  "
        f"{p.title[15:]}\nSO {VENUE}\nAB {ABSTRACT}\n"
        f"CR Doe J, 1999, POOLS, V3, P14, DOI {p.cites}\n"
        f"PY {p.year}\nDI {p.doi}\nUT WOS:{p.n:015}\nER\n\n"
    )


def wos_row(p):
    cited = f"Doe J, 1999, POOLS, V3, P14, DOI {p.cites}"
    cells = ["J", "Müller, Ada; Chen, Bo", p.title, VENUE, ABSTRACT, cited, p.year, p.doi]
    return "\t".join(map(str, [*cells, f"WOS:{p.n:015}", "\n"]))


def medline(p):
    return (
        f"PMID- {p.n + 1}\nDP  - {p.year} Spring\nTI  - {p.title}\nAB  - {ABSTRACT[:75]}\n     "
        f"{ABSTRACT[75:]}\nFAU - Müller, Ada\nAU  - Müller A\nFAU - Chen, Bo\nAU  - Chen B\n"
        f"JT  - {VENUE}\nAID - S{p.n} [pii]\nAID - {p.doi} [doi]\n\n"
    )


def pubmed_xml(p):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{p.n + 1}</PMID><Article><Journal><JournalIssue>"
        f"<PubDate><Year>{p.year}</Year></PubDate></JournalIssue><Title>{VENUE}</Title></Journal>\n"
        f"<ArticleTitle>{p.title}</ArticleTitle><Abstract><AbstractText>{ABSTRACT}</AbstractText>"
        "</Abstract><AuthorList><Author><LastName>Müller</LastName><ForeName>Ada</ForeName></Author>"
        "<Author><CollectiveName>Bo Chen</CollectiveName></Author></AuthorList></Article>\n"
        f'</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">{p.doi}</ArticleId>'
        "</ArticleIdList><ReferenceList><Reference><Citation>Doe J.</Citation><ArticleIdList>"
        f'<ArticleId IdType="pubmed">{p.n + 2}</ArticleId></ArticleIdList></Reference>'
        "</ReferenceList></PubmedData></PubmedArticle>\n"
    )


def arxiv_api(p):
    return (
        f"<entry>\n<id>http://arxiv.org/abs/{p.arxiv}v2</id><title>{p.title}</title>\n"
        f"<published>{p.year}-04-02T19:18:42Z</published><summary>{ABSTRACT}</summary>\n"
        f"<arxiv:doi>{p.doi}</arxiv:doi><arxiv:journal_ref>{VENUE}</arxiv:journal_ref>\n"
        "<author><name>Ada Müller</name></author><author><name>Bo Chen</name></author></entry>\n"
    )


def arxiv_feed(p):
    return (
        f"<item>\n<title>{p.title}</title><guid>oai:arXiv.org:{p.arxiv}v1</guid>\n"
        f"<description>arXiv:{p.arxiv}v1 Announce Type: cross \nAbstract: {ABSTRACT}</description>"
        "<pubDate>Thu, 24 Sep 2026 00:00:00 -0400</pubDate>\n"
        f"<arxiv:announce_type>cross</arxiv:announce_type><arxiv:DOI>{p.doi}</arxiv:DOI>\n"
        f"<arxiv:journal_reference>{VENUE}</arxiv:journal_reference>\n"
        '<dc:creator>Ada M\\"uller (Shore Lab, Kiel), Bo Chen</dc:creator></item>\n'
    )


def dblp(p):
    return (
        f'<article key="journals/sl/{p.n}">\n<author>Ada M&uuml;ller</author>'
        f"<author>Bo Chen 0002</author>\n<title><i>Kelp</i>{p.title[4:]}.</title>"
        f"<year>{p.year}</year><journal>{VENUE}</journal>\n<ee>https://doi.org/{p.doi}</ee>"
        f"<cite>journals/sl/{p.n + 1}</cite><cite>...</cite></article>\n"
    )


def aminer_text(p):
    return (
        f"#*{p.title}\n#@Ada Müller,Bo Chen\n#t{p.year}\n#c{VENUE}\n#index{p.n}\n#%{p.n + 1}\n"
        f"#!{ABSTRACT}\n\n"
    )


def aan(p):
    return (
        f"id = {{2020.pool-1.{p.n}}}\nauthor = {{M&uuml;ller, Ada; Chen,Bo}}\n"
        f"title = {{{p.title}}}\nvenue = {{{VENUE}}}\nyear = {{{p.year}}}\n\n"
    )


def scopus_csv(papers):
    header = "Authors,Author full names,Title,Year,Source title,DOI,Abstract,References,EID"
    names = ["Müller A.; Chen B.", "Müller, Ada (1); Chen, Bo (2)"]
    cited = "Doe J.; Roe K., Pools at night, Tides, 3, 2, pp. 14-20, (1999)"
    rows = (
        [*names, p.title, p.year, VENUE, p.doi, ABSTRACT, cited, f"2-s2.0-{p.n}"] for p in papers
    )
    return table(header.split(","), rows, quoting=csv.QUOTE_ALL)


def zotero_csv(papers):
    header = "Key,Item Type,Publication Year,Author,Title,Publication Title,DOI,Abstract Note"
    names = "Müller, Ada; Chen, Bo"
    rows = (
        [f"K{p.n:07}", "journalArticle", p.year, names, p.title, VENUE, p.doi, ABSTRACT]
        for p in papers
    )
    return table(header.split(","), rows, quoting=csv.QUOTE_ALL)


def papers_csv(papers):
    names = "Ada Müller; Bo Chen"
    rows = ([f"p{p.n}", p.title, names, p.year, VENUE, p.doi, ABSTRACT, p.cites] for p in papers)
    return table(["id", "title", "authors", "year", "venue", "doi", "abstract", "references"], rows)


_ARXIV = 'xmlns:arxiv="http://arxiv.org/schemas/atom"'


def rows(header, row):
    """A table with the columns of `header`, of which `row` fills some, by name."""
    names = header.split("|")
    return lambda papers: table(
        names, ([cells.get(name, "") for name in names] for cells in map(row, papers))
    )


def vendor_row(p):
    """What each vendor has under each of its names."""
    cells = {
        "Title|title|Title Primary|Item Title|Document Title|display_name|TI": p.title,
        "Abstract|abstract|AB": ABSTRACT,
        "Year|year|Pub Year|PubYear|Publication Year|Published Year|publication_year": p.year,
        "Source|source|Source Title|Source title|Journal|journal|Periodical Full": VENUE,
        "Publication Title|primary_location.source.display_name": VENUE,
        "DOI|doi|Item DOI|DO": p.doi,
        "Authors|Author(s)|contributors": "Müller, Ada; Chen, Bo",
        "Author/s": "Ada Müller; Bo Chen",
        "Authors, Primary": "Müller,Ada;Chen,Bo",
        "authors": "Müller, Ada and Chen, Bo",
        "Author Names": "Ada Müller, Bo Chen",
        "AU": "Müller, Ada\n\nChen, Bo",
        "authorships.author.display_name": "Ada Müller|Bo Chen",
        "SO": f"{VENUE}. 3 (1) (pp 1-9), {p.year}. Date of Publication: {p.year}.",
        "publicationDate": f"{p.year}0301",
        "Lens ID": f"000-000-{p.n // 1000:03}-{p.n % 1000:03}-00X",
        "References": "999-000-000-000-001",
        "Publication ID": f"pub.{p.n}",
        "Cited references": f"[Chen, B.]|[]|{VENUE}|1999|3|1|1-9|{p.cites}|pub.{p.n + 1}|5",
        "id": f"https://openalex.org/W{p.n + 1}",
        "referenced_works": f"https://openalex.org/W{p.n + 2}",
    }
    return {name: cell for names, cell in cells.items() for name in names.split("|")}


def embase_by_column(p):
    fields = [("AUTHOR NAMES", "Ada Müller", "Bo Chen"), ("SOURCE", f"{VENUE} ({p.year}) 3:1")]
    fields += [("ABSTRACT", ABSTRACT), ("DOI", p.doi), ()]
    return table(("TITLE", p.title), fields, quoting=csv.QUOTE_ALL)


def enw(p):
    return (
        f"%0 Journal Article\n%T {p.title}\n%A Müller, Ada\n%A Chen, Bo\n%J {VENUE}\n"
        f"%D {p.year}\n%R {p.doi}\n%X {ABSTRACT}\n\n"
    )


def refworks_text(p):
    return (
        f"RT Journal Article\nSR Electronic(1)\nA1 Müller,Ada\nA1 Chen,Bo\nT1 {p.title}\n"
        f"JF {VENUE}\nYR {p.year}\nAB {ABSTRACT}\nDO {p.doi}\n\n"
    )


def endnote_xml(p):
    def styled(tag, value):
        return f'<{tag}><style face="normal" font="default" size="100%">{value}</style></{tag}>'

    return (
        '<record><ref-type name="Journal Article">17</ref-type><contributors><authors>'
        f"{styled('author', 'Müller, Ada')}{styled('author', 'Chen, Bo')}</authors></contributors>"
        f"<titles>{styled('title', p.title)}{styled('secondary-title', VENUE)}</titles>"
        f"<dates>{styled('year', p.year)}</dates>{styled('abstract', ABSTRACT)}"
        f"{styled('electronic-resource-num', p.doi)}</record>"
    )


_VENDORS = {
    "lens": "Lens ID|Title|Publication Year|Source Title|Author/s|Abstract|DOI|References",
    "dimensions": "Rank|Publication ID|DOI|Title|Abstract|Source title|PubYear|Authors"
    "|Cited references",
    "openalex": "id|abstract|authorships.author.display_name|display_name|doi|referenced_works"
    "|primary_location.source.display_name|publication_year",
    "refworks": "Authors, Primary|Title Primary|Periodical Full|Pub Year|Abstract|DOI",
    "covidence": "Title|Authors|Abstract|Published Year|Journal|DOI|Covidence #",
    "rayyan": "key|title|year|month|day|journal|issn|authors|abstract|doi",
    "publish-or-perish": "Cites|Authors|Title|Year|Source|ArticleURL|DOI|Abstract",
    "springer": "Item Title|Publication Title|Item DOI|Authors|Publication Year|Content Type",
    "ieee": "Document Title|Authors|Publication Title|Publication Year|Abstract|DOI|PDF Link",
    "ebsco": "longDBName|title|abstract|publicationDate|contributors|source|doi|plink",
    "cochrane": "CENTRAL ID|Author(s)|Title|Source|Year|Abstract|DOI",
    "embase": "Title|Author Names|Source title|Publication Year|Abstract|Medline PMID|DOI",
    "ovid": "ORN|VN|DB|UI|TI|DO|SO|AU|AB",
}
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
# File name: the format that graphrec reports, and the writer.
PAPERS = {
    "own.jsonl": ("graphrec", lines(own)),
    "own.json": ("graphrec", array(own)),
    "papers.csv": ("graphrec", papers_csv),
    "library.bib": ("bibtex", each(bibtex, '@string{sl = "Shore"}\n')),
    "library.ris": ("ris", each(ris)),
    "csl.json": ("csl-json", array(csl)),
    "zotero.json": ("zotero", array(zotero)),
    "zotero.csv": ("zotero-csv", zotero_csv),
    "scopus.csv": ("scopus", scopus_csv),
    "wos.txt": ("wos", each(wos_text, "FN Clarivate Analytics Web of Science\nVR 1.0\n", "EF")),
    "wos.tsv": ("wos", each(wos_row, "PT\tAF\tTI\tSO\tAB\tCR\tPY\tDI\tUT\n")),
    "pubmed.nbib": ("pubmed", each(medline)),
    "pubmed.xml": (
        "pubmed",
        each(pubmed_xml, f"{_XML}<PubmedArticleSet>\n", "</PubmedArticleSet>"),
    ),
    "openalex.json": ("openalex", array(openalex, '{"meta": {"count": 3}, "results": ', "}")),
    "openalex.jsonl": ("openalex", lines(openalex)),
    "s2.json": ("semantic-scholar", array(semantic_scholar, '{"offset": 0, "data": ', "}")),
    "crossref.json": (
        "crossref",
        array(
            crossref, '{"status": "ok", "message-type": "work-list", "message": {"items": ', "}}"
        ),
    ),
    "arxiv.xml": ("arxiv", each(arxiv_api, f"{_XML}<feed {_ARXIV}>\n", "</feed>")),
    "arxiv.rss": (
        "arxiv",
        each(arxiv_feed, f'{_XML}<rss {_ARXIV} xmlns:dc="dc"><channel>\n', "</channel></rss>"),
    ),
    "arxiv.jsonl": ("arxiv", lines(arxiv_snapshot)),
    "dblp.xml": (
        "dblp",
        each(dblp, f'{_XML}<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n', "</dblp>"),
    ),
    "aminer.txt": ("aminer", each(aminer_text)),
    "aminer.json": ("aminer", array(aminer)),
    "acl-metadata.txt": ("aan", each(aan)),
    **{f"{name}.csv": (name, rows(header, vendor_row)) for name, header in _VENDORS.items()},
    "embase-by-column.csv": ("embase", each(embase_by_column)),
    "endnote.enw": ("endnote", each(enw)),
    "endnote.xml": ("endnote", each(endnote_xml, f"{_XML}<xml><records>", "</records></xml>")),
    "refworks.txt": ("refworks", each(refworks_text)),
}
STUBS = {
    "acl.txt": ("aan", each(lambda p: f"2020.pool-1.{p.n} ==> 2020.pool-1.{p.n + 1}\n")),
    "citations.csv": ("graphrec", each(lambda p: f"p{p.n},p{p.n + 1}\n", "citing,cited\n")),
    "dois.txt": ("id-list", each(lambda p: f"https://doi.org/{p.doi}\n")),
}
ALL = PAPERS | STUBS


def text(name, count=3):
    return ALL[name][1](map(Sample, range(count)))
