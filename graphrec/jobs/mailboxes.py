"""E-mail addresses, as files and people give them."""

import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.headerregistry import Address
from email.policy import SMTP

MAX_ADDRESS = 254  # characters, by RFC 5321
_BARE = re.compile(r"[\w.+'=&/-]+@(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+", re.ASCII)


def mailbox(text: str) -> Address:
    """One address, with or without a name."""
    try:
        header = SMTP.header_factory("To", text)
        (address,) = header.addresses
        if not header.defects and address.username and address.domain:
            return address  # type: ignore[no-any-return]
    except ValueError, IndexError, AttributeError, TypeError, HeaderParseError:
        pass
    raise ValueError(f'{text!r} is not one e-mail address, like "Ada <ada@example.org>"')


def bare_address(text: str) -> str:
    """The address that a person typed, without a name or "mailto:"; ValueError if it is none.

    Quotes and relay routes are refused, so that one inbox has few spellings.
    """
    with suppress(ValueError):
        if len(text) <= 2 * MAX_ADDRESS:
            found = mailbox(re.sub("(?i)mailto:", "", text).strip().strip(";,"))
            address = f"{found.username}@{found.domain.encode('idna').decode().lower()}"
            if _BARE.fullmatch(address) and len(address) <= MAX_ADDRESS:
                return mailbox(address).addr_spec
    raise ValueError(f"{text[:80]!r} is not one e-mail address, like ada@example.org")
