"""Lists of authors, however they are joined, and names without academic titles."""

import re
from itertools import pairwise

from graphrec.loaders.text import unescaped
from graphrec.loaders.values import person

_TITLE = (
    r"(?:(?:Univ|Priv|Ass(?:oc|t|ist)?)\.[ -]?|PD |Associate |Assistant )?"
    r"(?:(?:Prof|PROF|Dra?|Mrs?|Ms|Doz|Dipl)(?:\. ?| )|Professor )"
    r"(?:-?(?:Ing|Inf|Psych|med|dent|vet|rer|nat|pol|phil|habil|techn|jur|sc|em)\. ?|h\. ?c\. ?)*"
)
_TITLES = re.compile(rf"(?:^|(?<=, ))(?:{_TITLE})++(?=[^\W\d])")
DEGREE = r"Ph\.? ?D|D\.?Phil|[BMD]\.?Sc|MBBS|PharmD|FRCP\w?"
AMBIGUOUS_DEGREE = r"M\.?D|MPH|MBA|M\.[AS]|RN"  # alone, these may be initials
_DEGREES = re.compile(
    rf"(?:,? (?:{AMBIGUOUS_DEGREE})\.?){{0,4}},? (?:{DEGREE})\b\.?"
    rf"(?:,? (?:{DEGREE}|{AMBIGUOUS_DEGREE})\.?(?=[,;]|$))*"
)
_MAY_BE_TITLED = re.compile(rf"Prof|PROF|Dra?\b|Mr?s?\b|Doz|Dipl|{DEGREE}").search
_AND = re.compile(r",? (?:and|AND|&|und) ")
_AND_MORE = (" et al.", " et al", " u.a.", " u. a.", "…", "...")
_SEPARATORS = re.compile(r"[;|\n；]| / ")
_TIGHT_COMMA = re.compile(r",(?=\S)")
_NEXT_PART = re.compile(r",(?! ?(?:Jr|Sr|II|III)\.?(?:,|$))")
_CAPITAL = "A-ZÀ-ÖØ-ÞĆČĐİĽŁŘŚŞŠŹŻŽ"
_INITIALS = re.compile(rf"(?!II+$)(?:[{_CAPITAL}]\.?-?){{1,3}}|(?:[{_CAPITAL}]\.-?)++")
_FAMILY_FIRST = re.compile(
    rf"([^,.]{{2,60}}?) ((?:[{_CAPITAL}]\.[ -]{{0,2}}){{1,6}}|(?!II)[{_CAPITAL}]{{1,3}})"
    r"(?:,? (Jr|Sr)\.?)?"
)
_PARTICLE = re.compile(r"v[ao]n|d[aeiou][nrsl]?|della|l[ae]s?|te[nr]?|[ae]l|bin|zu|y|e")
_BODY = re.compile(
    r"\b(?:[Oo]f|[Ff]or|[Tt]he|[Oo]n|für|Inc|Ltd|Group|Team|Cent(?:er|re)|Council|Office|Health"
    r"|(?:Univers|Institu|Depart|Commi|Consorti|Societ|Associa|Organi[sz]|Agenc|Minist|Collabor"
    r"|Administ|Foundation|Laborator|Network|Service|Research|Scien|National|Investigat"
    r"|Gesellschaft|Bundes)\w*)\b"
)


def untitled(name: str) -> str:
    """`name` without "Prof.", "Dr.", "PhD" and the like, or a sign that more names follow."""
    if _MAY_BE_TITLED(name):
        name = _DEGREES.sub("", _TITLES.sub("", name))
    if name.endswith(_AND_MORE):
        name = min(map(name.removesuffix, _AND_MORE), key=len)
    return name.strip(" ,")


def separated(value: str) -> list[str]:
    """The names in a list whose commas stand within names: "B, A; D, C"."""
    parts = _SEPARATORS.split(_TIGHT_COMMA.sub(", ", unescaped(value)))
    return [name for part in parts if (name := untitled(part.strip()))]


def names_in(value: str) -> list[str]:
    """The names in "A B, C D and E F", "B A., D C.", "B, A; D, C" or "B, A and D, C"."""
    if _SEPARATORS.search(value := unescaped(value).strip()):
        return _family_first([name for part in separated(value) for name in several(part)])
    groups = [
        [name for part in _NEXT_PART.split(group) if (name := untitled(part.strip()))]
        for group in _AND.split(untitled(value))
    ]
    if len(groups) > 1 and _is_one_body(value, groups[0]):
        return [value]
    if len(groups) > 1 and len(groups[-1]) == 2 and all(len(parts) < 3 for parts in groups):
        return [", ".join(parts) for parts in groups if parts]
    return _family_first([name for parts in groups for name in _joined(parts)])


def several(name: str) -> list[str]:
    """The name, or the names of the people if it is surely a list of them."""
    if not ("," in name or ";" in name or " and " in name or " & " in name):
        return [name]
    if _SEPARATORS.search(name):
        return names_in(name)
    commas_alone = not _AND.search(name)
    if commas_alone and name.count(",") == 1 and " " not in name.partition(",")[0]:
        return [name]  # as most are, quickly
    names = names_in(name)
    if len(names) < 2 or not all(map(_is_personal, names)):
        return [name]
    if commas_alone and name.count(",") == 1:  # "García López, Ana M." is one person
        return names if all(map(_has_initial, names)) and not name.isupper() else [name]
    return names


def _joined(parts: list[str]) -> list[str]:
    """The names, from what stands between commas."""
    if _are_halves(parts):
        return list(map(person, parts[::2], parts[1::2], strict=True))
    if len(parts) > 2 and " " not in parts[0] and not any(map(_ends_in_initial, parts[2:])):
        return [person(*parts[:2]), *parts[2:]]  # only the first name is inverted
    names = parts[:1]
    for before, part in pairwise(parts):
        if _only_initials(part) and not _has_initial(before):
            names[-1] = person(before, part)
        else:
            names.append(part)
    return names


def _are_halves(parts: list[str]) -> bool:
    """Whether the parts between commas are family and given names in turn, not whole names."""
    families = parts[::2]
    if len(parts) % 2 or any(" " in name and _has_initial(name) for name in families):
        return False
    return (
        any(" " not in part for part in parts)
        or any(map(_ends_in_initial, parts[1::2]))
        or any(_PARTICLE.fullmatch(name.split()[0]) for name in families)
    )


def _family_first(names: list[str]) -> list[str]:
    """ "Doe J.A." as "Doe, J.A.". In "Doe JA" the capitals could be a name, as in "Wei LI"."""
    found = [_FAMILY_FIRST.fullmatch(name) for name in names]
    ends = [each[2] for each in found if each]
    sure = 2 * len(ends) > len(names) and any(
        len(end) == 1 or not re.search("[AEIOUY]", end) for end in ends
    )
    return [
        person(*each.groups()) if each and (sure or "." in each[2]) else name
        for name, each in zip(names, found, strict=True)
    ]


def _is_one_body(value: str, first: list[str]) -> bool:
    """Whether an "and" is part of a name, as in "Centers for Disease Control and Prevention"."""
    no_people = "," not in value and not any(map(_is_personal, first)) and "." not in value
    return no_people and bool(_BODY.search(value))


def _is_personal(name: str) -> bool:
    words = name.replace(",", " ").split()
    named = all(not word.islower() or _PARTICLE.fullmatch(word) for word in words)
    return 1 < len(words) < 7 and named and not (_only_initials(name) or _BODY.search(name))


def _has_initial(name: str) -> bool:
    return any(map(_INITIALS.fullmatch, name.split()))


def _only_initials(name: str) -> bool:
    return all(map(_INITIALS.fullmatch, name.split()))


def _ends_in_initial(name: str) -> bool:
    return bool(_INITIALS.fullmatch(name.split()[-1]))


_RUN_ON_DEGREES = re.compile(
    rf",? (?:{DEGREE}|{AMBIGUOUS_DEGREE})\.?(?=$|,| (?:{DEGREE})|[{_CAPITAL}][a-zß-ÿ.])"
)
# On a text with "A" for each capital and "a" for each other letter.
_SEAM = re.compile(r"(?<=a)(?=A)|(?<=\.)(?=Aa)|(?<=AA)(?=Aa)")
_PREFIX = re.compile(r"(?:^|[ -])(?:Mac|De|Del|Di|Du|Da|Le|La|Van|Von|Fitz|Al|El|St\.|[a-z]{2,3})$")


def run_together(value: str) -> list[str]:
    """The names in "Ada R. QuillBo McMarshCy Tern", which has nothing between them."""
    names: list[str] = []
    for run in separated(_RUN_ON_DEGREES.sub(";", value)):
        shape = "".join("A" if c.isupper() else "a" if c.isalpha() else c for c in run)
        seams = [0, *(seam.start() for seam in _SEAM.finditer(shape)), len(run)]
        name = ""
        for start, end in pairwise(seams):
            piece = run[start:end]
            ends_name = " " not in piece and (end == len(run) or _PREFIX.search(name[-12:]))
            if _is_whole(name) and not ends_name:
                names.append(name)
                name = ""
            name += piece
        names.append(name)
    return [each for name in names for each in several(untitled(name))]


def _is_whole(name: str) -> bool:
    name = untitled(name[-200:])
    return " " in name and not name.endswith("Mc") and not _only_initials(name)
