"""EndNote's XML, and the tagged text of EndNote (.enw), RefWorks and Cochrane, as RIS's fields."""

import re
from collections.abc import Collection, Mapping
from xml.etree.ElementTree import Element

from graphrec.loaders import tagged, xmlrecords
from graphrec.loaders.formats import ris
from graphrec.loaders.textfile import Parser
from graphrec.loaders.values import split
from graphrec.model.records import Record

# By the tag of RIS, the others' names for that field.
_XML = {
    "AU": "contributors/authors/author",
    "ED": "contributors/secondary-authors/author",
    "TI": "titles/title",
    "T2": "titles/secondary-title",
    "JO": "periodical/full-title",
    "JA": "titles/alt-title|periodical/abbr-1",
    "PB": "publisher",
    "PY": "dates/year",
    "DA": "dates/pub-dates/date",
    "VL": "volume",
    "SP": "pages",
    "AB": "abstract",
    "KW": "keywords/keyword",
    "DO": "electronic-resource-num",
    "UR": "urls/related-urls/url|urls/web-urls/url",
    "AN": "accession-num",
    "DB": "remote-database-name",
    "DP": "remote-database-provider",
    "C2": "custom2",
    "C7": "custom7",
    "M3": "work-type",
    "N1": "notes",
    "ID": "label",
}
_ENW = {
    **{"TY": "0", "AU": "A", "ED": "E", "TI": "T", "T2": "J", "JO": "B", "C3": "S", "PB": "I"},
    **{"PY": "D", "DA": "8", "VL": "V", "SP": "P", "AB": "X", "KW": "K", "DO": "R", "UR": "U"},
    **{"AN": "M", "DB": "~", "DP": "W", "N1": "Z", "ID": "F", "M3": "9", "C7": "]"},
}
_REFWORKS = {
    **{"TY": "RT", "AU": "A1", "ED": "A2", "TI": "T1", "T2": "JF", "JO": "T2", "JA": "JO"},
    **{"PY": "YR", "DA": "FD", "VL": "VO", "SP": "SP", "EP": "OP", "AB": "AB", "KW": "K1"},
    **{"DO": "DO", "UR": "UL", "PB": "PB", "AN": "AN", "DB": "DB", "N1": "NO", "PM": "PMID"},
}
_COCHRANE = {
    **{"TY": "PT", "AU": "AU", "TI": "TI", "T2": "SO", "PY": "YR", "VL": "VL", "SP": "PG"},
    **{"AB": "AB", "KW": "KY", "DO": "DOI", "UR": "US", "PM": "PM"},
}
_XML_TEXTS = {tag: xmlrecords.texts(paths) for tag, paths in _XML.items()}


def _from_xml(record: Element) -> Record:
    tags = {tag: list(filter(None, get(record))) for tag, get in _XML_TEXTS.items()}
    tags["TY"] = [kind.get("name", "") for kind in record.findall("ref-type")]
    tags["KW"] = split(tags["KW"], "\r\n")
    return ris.from_tags(tags)


def _tagged_parser(
    names: Mapping[str, str], line: str, first: str, itemised: Collection[str] = ()
) -> Parser:
    def paper(lines: tagged.Lines) -> Record:
        own = tagged.by_tag(lines, itemised)
        tags = {tag: own[name] for tag, name in names.items() if name in own}
        tags["AU"] = [name for names in tags.get("AU", ()) for name in names.split(" %A ")]  # CNKI
        if len(tags.get("KW", ())) == 1:
            tags["KW"] = split(tags["KW"], ";,")
        return ris.from_tags(tags)

    return tagged.parser(paper, re.compile(line), {first}, once=True, title=names["TI"])


read_xml = xmlrecords.parser(_from_xml, ["record"])
read_enw = _tagged_parser(_ENW, r"[ \t]*%(\S)(?:\s|$)(.*)", "0", itemised="AEKU")
read_refworks = _tagged_parser(_REFWORKS, r"([A-Z][A-Z0-9]|PMC?ID)(?: |$)(.*)", "RT")
read_cochrane = _tagged_parser(_COCHRANE, r"([A-Z]{2,3}(?=: )|Record(?= #\d)):?(.*)", "Record")
