"""A manuscript, as far as it could be read."""

from dataclasses import dataclass

from graphrec.model.records import Record


@dataclass(frozen=True)
class Draft:
    record: Record  # its title, abstract and authors, and what it cites by id or description
    name: str = ""  # its file's; empty for one of a file's records
    body: str = ""  # the rest of its text
    bibliography: tuple[Record, ...] = ()  # the entries that it cites, from a library file
    reference_list: tuple[str, ...] = ()  # the entries of its own list, as printed
    remarks: tuple[str, ...] = ()  # sentences on what could not be read
