"""`serve` and `access`."""

from contextlib import suppress

import click

from graphrec.cli.common import (
    emit,
    emit_json,
    example,
    format_option,
    open_library,
    progress_bar,
    say,
)
from graphrec.cli.tables import show, table
from graphrec.model.settings import checked_url
from graphrec.model.text import plural
from graphrec.web.site import DEFAULT_HOST, DEFAULT_PORT, Site

_url_option = click.option(
    "--url",
    envvar="GRAPHREC_WEB_URL",
    show_envvar=True,
    metavar="ADDRESS",
    callback=lambda _context, _parameter, url: checked_url(url) if url else None,
    help="The address that people open, such as https://papers.example.org.",
)


def _link(url: str | None, token: str) -> str:
    return f"{url or f'http://localhost:{DEFAULT_PORT}'}/sign-in/{token}"


@click.command()
@click.option("--host", default=DEFAULT_HOST, show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@_url_option
@example("graphrec serve --port 8000")
def serve(host: str, port: int, url: str | None) -> None:
    """Start the web app, and print the owner's sign-in link. For others, see `graphrec access`."""
    from graphrec.system.heap import share_heap
    from graphrec.web.server import listen, server_for

    share_heap()
    with listen(host, port) as listener:
        library = open_library()
        site, token = Site(host, url), library.access.owner_token()
        papers = library.lookup.paper_count()
        progress_bar().retire()  # requests run in threads, and have no terminal
        server = server_for(library, site)
        address = site.address(listener.getsockname()[1])
        say(f"Serving {plural(papers, 'paper')} at {address} (Ctrl-C stops)")
        say(f"Open {_link(address, token)}")
        say("That link is yours and opens every reader. For others: graphrec access add NAME")
        with suppress(KeyboardInterrupt):
            server.run([listener])


@click.group()
@example("graphrec access add ada --url https://papers.example.org")
def access() -> None:
    """Issue, list and revoke the links with which people sign in to the web app."""


@access.command("owner")
@_url_option
@click.option("--token", "bare", is_flag=True, help="Print only the token, for the JSON API.")
@click.option("--renew", is_flag=True, help="End the link, and print a new one.")
@example("graphrec access owner --token")
def owner(url: str | None, bare: bool, renew: bool) -> None:
    """Print the owner's sign-in link, which opens every reader."""
    token = open_library().access.owner_token(renew)
    emit(f"{token if bare else _link(url, token)}\n")


@access.command("add")
@click.argument("person")
@_url_option
@click.option("--loads", is_flag=True, help="Let their uploads add and change shared papers.")
@example("graphrec access add ada")
def add(person: str, url: str | None, loads: bool) -> None:
    """Print a new sign-in link. It opens the readers whose person is PERSON.

    If their access was revoked, their digests resume.
    """
    sign_in, token = open_library().access.issue(person, loads)
    emit(f"{_link(url, token)}\n")
    say(f"Whoever holds this link is {sign_in.person}. It is not stored, so pass it on now.")


@access.command("list")
@format_option("json")
@example("graphrec access list")
def list_(format_: str) -> None:
    """Show who has a sign-in link, and whose access was revoked."""
    library = open_library()
    links = library.access.listed()
    if format_ == "json":
        emit_json(links)
    elif links:
        rows = [(link.person, link.issued, "yes" if link.loads else "no") for link in links]
        show(table(["person", "issued", "loads"], rows))
    else:
        say("No one but the owner has a link; `graphrec access add NAME` makes one.")
    if revoked := library.access.revoked_people():
        say(f"Revoked, and sent no digests: {', '.join(sorted(revoked))}")


@access.command("revoke")
@click.argument("person")
@example("graphrec access revoke ada")
def revoke(person: str) -> None:
    """End a person's sign-in links, mail links, feed addresses and digests. Their marks stay."""
    ended = open_library().access.revoke(person)
    say(f"Revoked {plural(ended, 'sign-in link')}, and the links in mails sent so far.")
    say(f"Jobs deliver nothing more to {person}, until `graphrec access add` gives a new link.")
