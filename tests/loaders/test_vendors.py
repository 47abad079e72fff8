"""Invented rows under vendors' headers, old and new, with the habits of each."""

import msgspec
import pytest

from tests.loaders.packing import workbook

QUILL_AND_MARSH = ["Quill, A.", "Marsh, B.J."]
WHERE = {"venue": "Tides", "volume": "3", "pages": "1-9", "year": 2020}
EMBASE_SOURCE = "Tides (2020) 3:1 (1-9). Date of Publication: 3 May 2020"
EXPORTS = {
    "lens": (
        "Lens ID,Title,Date Published,Publication Type,Fields of Study,MeSH Terms,PMID,References\n"
        "000-000-000-000-019,A figure,,component,,,,\n"
        '000-000-000-000-02x,Kelp,2020-05-03,journal article,Botany,"Kelp, Giant/growth",12,'
        "000-000-000-000-03X; lost\n",
        {
            **{"id": "lens:000-000-000-000-02X", "date": "2020-05-03", "ids": ["pmid:12"]},
            **{"keywords": ["Botany", "Kelp, Giant"], "references": ["lens:000-000-000-000-03X"]},
            "unread": [{"field": "reference", "text": "lost"}],
        },
    ),
    "dimensions": (
        '"About the data: Exported on May 03, 2020. Criteria: kelp in title and abstract.",,\n'
        "Publication ID,Title,Source title/Anthology title,PubYear,Volume,Pagination,Authors,"
        'Cited references\npub.1,Kelp,Tides,2020,3,1-9,"Mar Sol, Ada Luz","[Tern, C.; Fenn, D.]|'
        '[ur.01.1; ]|Tides|1999|2|1|5-7|10.5555/a|pub.2|8;[]|[]|||||||pub.3|0"\n',
        {
            **WHERE,
            **{"id": "dimensions:pub.1", "authors": ["Mar Sol, Ada Luz"]},
            "references": ["10.5555/a", "dimensions:pub.3"],
        },
    ),
    "openalex, by labels": (
        "Title,Author,Year,Citation count,Open access,Keyword,Author IDs,Source,Cites,Work ID,"
        "ORCID,Retracted\nKelp,Ada Quill|Bo Marsh,2020,4,Open Access,Kelp|Ice,|A2,Tides,W2|W3,W1,"
        "0000-0002-1825-0097,Isn't retracted\n",
        {
            **{"id": "openalex:W1", "venue": "Tides", "keywords": ["Kelp", "Ice"]},
            **{"references": ["openalex:W2", "openalex:W3"], "retracted": None},
            "authors": ["Ada Quill", "Bo Marsh openalex:A2"],
        },
    ),
    "openalex, oldest": (
        "id,display_name,publication_year,primary_location_display_name,author_ids,author_names,"
        "biblio_volume,biblio_first_page,biblio_last_page\nhttps://openalex.org/W1,Kelp,2020,Tides,"
        "https://openalex.org/A1,Ada Quill,3,1,9\n",
        {**WHERE, "authors": ["Ada Quill openalex:A1"]},
    ),
    "refworks": (
        "Reference Type\tAuthors, Primary\tTitle Primary\tPeriodical Full\tPub Year\tVolume\t"
        "Start Page\tOther Pages\tKeywords\tAbstract\nJournal Article\tQuill,A.;Marsh,B.J.\tKelp\t"
        'Tides}\t2020\t3\t1\t9\tice;fjords\t"Kelp" \\& ice\n',
        {**WHERE, "authors": QUILL_AND_MARSH, "abstract": '"Kelp" & ice'},
    ),
    "covidence": (
        "Title,Authors,Published Year,Published Month,Journal,Volume,Pages,Covidence #,Tags\n"
        "Kelp,Quill A.; Marsh B.J.,2020,May,Tides,3,1-9,#12,pilot\n",
        {**WHERE, "authors": QUILL_AND_MARSH, "date": "2020-05", "id": None, "keywords": None},
    ),
    "rayyan": (
        "key,title,year,month,day,journal,issn,volume,pages,authors,pubmed_id,pmc_id\n"
        'rayyan-1,Kelp,2020,5,3,Tides,,3,1-9,"Quill, A. and Marsh, B.J.",2001234567,\n',
        {**WHERE, "authors": QUILL_AND_MARSH, "date": "2020-05-03", "id": None, "ids": None},
    ),
    "publish-or-perish": (
        "Cites,Authors,Title,Year,Source,ArticleURL,DOI,Volume,StartPage,EndPage\n"
        '12,"A Quill, Monika, ...",Kelp,0,Tides,,10.5555/kelp.short,0,0,0\n',
        {"authors": ["A Quill", "Monika"], "ids": ["10.5555/kelp"]}
        | dict.fromkeys(["year", "volume", "pages", "references", "unread"]),
    ),
    "ieee": (
        "http://example.org/search?queryText=kelp,2016/05/03 10:00:00\n"
        '"Document Title",Authors,"Publication Title","Year",Volume,"Start Page","End Page",'
        'PDF Link,"Author Keywords","IEEE Terms",Document Identifier\n'
        'Kelp,"Quill, A.; Marsh, B.J.",Tides,2020,3,1,9,,"ice, fjords",'
        "Input/output;Sea,IEEE Conferences\n",
        {
            **{**WHERE, "authors": QUILL_AND_MARSH, "kind": "conference"},
            "keywords": ["ice", "fjords", "Input/output", "Sea"],
        },
    ),
    "ebsco, classic": (
        "Article Title,Author,Journal Title,Publication Date,Volume,First Page,Page Count,"
        "Subjects\n"
        'Kelp,"Quill, A.; Marsh, B.J.",Tides,="May2020",="3",1,9,KELP; ICE\n',
        {**WHERE, "authors": QUILL_AND_MARSH, "date": "2020-05", "keywords": ["KELP", "ICE"]},
    ),
    "ebsco": (
        "title,publicationDate,authors,plink,longDbName,docType,source,pageStart,pageEnd,volume,pmid\n"
        'Kelp,20200503,"Quill, A. ; Marsh, B.J.",,Shore Index,Book Chapter,Tides,1,9,3,EPTOC12\n',
        {**WHERE, "authors": QUILL_AND_MARSH, "date": "2020-05-03", "kind": "chapter", "ids": None},
    ),
    "cochrane": (
        "CENTRAL ID,Author(s),Title,Source,Year,Volume,Pages,PubMed ID,Keywords\n"
        'CN-1,"Quill, A.; Marsh, B.J.",Kelp,Tides,2020,3,1‐9,PUBMED 12,'
        '"*kelp/dt [Drug Therapy]; Ice [*growth &amp; decay, supply]"\n',
        {**WHERE, "authors": QUILL_AND_MARSH, "ids": ["pmid:12"], "keywords": ["kelp", "Ice"]},
    ),
    "embase, as a workbook": (
        workbook(
            Records=[
                *(["SEARCH QUERY"], ["-" * 20], ["'kelp'/exp,\nOR ice"], ["-" * 20], []),
                ["Title", "Author Names", "Source", "Emtree Medical Index Terms", "Open URL Link"],
                [
                    *("Kelp", "Quill A., Marsh B.J.", EMBASE_SOURCE, "kelp (growth, decay), ice"),
                    "http://example.org/?sid=EMBASE&id=doi:10.5555%2Fkelp&atitle=Kelp",
                ],
            ]
        ),
        {**WHERE, "authors": QUILL_AND_MARSH, "date": "2020-05-03"}
        | {"ids": ["10.5555/kelp"], "keywords": ["kelp", "ice"]},
    ),
    "embase, by column": (
        '"SEARCH QUERY"\n"-----"\n"kelp"\n\n"TITLE","Kelp"\n'
        '"AUTHOR NAMES","Quill A.","Marsh B.J."\n'
        f'"SOURCE","{EMBASE_SOURCE}"\n'
        '"AUTHOR KEYWORDS","Sea ice","Fjords"\n"MEDLINE PMID","12"\n',
        {
            **WHERE,
            "authors": QUILL_AND_MARSH,
            "ids": ["pmid:12"],
            "keywords": ["Sea ice", "Fjords"],
        },
    ),
    "ovid": (
        "ORN,VN,DB,UI,PM,TI,SO,AU,MH\n1,Ovid Technologies,Embase,600,12 [http://example.org/12],Kelp,"
        '"Tides. 3 (1) (pp 1-9), 2020. Date of Publication: May 2020.","Quill A.\n\nMarsh B.J.",'
        '"*kelp\n\nice"\n',
        {**WHERE, "authors": QUILL_AND_MARSH, "ids": ["pmid:12"], "keywords": ["kelp", "ice"]},
    ),
    "endnote, tagged": (
        "%0 Conference Proceedings\n%T Kelp\n%A Quill, A. %A Marsh, B.J.\n%Y Tern, Cy\n%S Tides\n"
        "%D 2020\n%8 May\n%I Tide Press\n%V 3\n%P 1-9\n%F quill-2020\n%K ice, fjords\n"
        "%X Kelp grows\nby 5\n%U https://doi.org/10.5555/kelp\n",
        {**WHERE, "authors": QUILL_AND_MARSH, "kind": "conference", "date": "2020-05"}
        | {"id": "local:quill-2020", "keywords": ["ice", "fjords"], "ids": ["10.5555/kelp"]}
        | {"abstract": "Kelp grows by 5"},
    ),
    "endnote": (
        '<xml><records><record><ref-type name="Edited Book">28</ref-type><contributors>'
        "<secondary-authors><author>Quill, A.</author></secondary-authors></contributors><titles>"
        '<title><style face="italic">K</style><style>elp</style></title></titles><periodical>'
        "<full-title>Tides</full-title></periodical><keywords><keyword>ice&#xD;*Fjords</keyword>"
        "</keywords><dates><year>2020</year><pub-dates><date>May 3</date></pub-dates></dates>"
        "<accession-num>12</accession-num><remote-database-provider>NLM</remote-database-provider>"
        "<urls><pdf-urls><url>internal-pdf://1/a.pdf</url></pdf-urls></urls>"
        "<electronic-resource-num>DOI 10.5555/kelp</electronic-resource-num>"
        "</record></records></xml>",
        {"authors": ["Quill, A."], "venue": "Tides", "date": "2020-05-03", "kind": "book"}
        | {"ids": ["10.5555/kelp", "pmid:12"], "keywords": ["ice", "Fjords"], "url": None},
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_read_whole(read, name):
    content, expected = EXPORTS[name]
    found = read(content)
    assert found.format == name.partition(",")[0]
    assert not any(skipped.bad for skipped in found.skipped)
    (paper,) = msgspec.json.decode(msgspec.json.encode(found.records))
    paper["authors"] = [" ".join(map(str, each.values())) for each in paper.get("authors", ())]
    assert {field: paper.get(field) for field in ["title", *expected]} == {
        "title": "Kelp"
    } | expected
