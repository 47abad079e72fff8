"""`serve` and `access`."""

from contextlib import suppress

import click

from graphrec.cli.common import emit, emit_json, format_option, open_library, progress_bar, say
from graphrec.progress import silent
from graphrec.text import plural
from graphrec.web.site import DEFAULT_HOST, DEFAULT_PORT, Site, checked_url

_url_option = click.option(
    "--url",
    envvar="GRAPHREC_WEB_URL",
    show_envvar=True,
    metavar="ADDRESS",
    callback=lambda _context, _parameter, url: checked_url(url) if url else None,
    help="The address that people open, such as https://papers.example.org.",
)


@click.command()
@click.option("--host", default=DEFAULT_HOST, show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@_url_option
@click.option("--sign-in", is_flag=True, help="Require sign-in even if no one has a link yet.")
def serve(host: str, port: int, url: str | None, sign_in: bool) -> None:
    """Start the web app. Beyond this machine it requires sign-in: see `graphrec access`.

    \b
    Example:
      graphrec serve --port 8000
    """
    from graphrec.heap import share_heap
    from graphrec.web.access import listed
    from graphrec.web.server import listen, server_for

    share_heap()
    with listen(host, port) as listener:
        library = open_library()
        # A home with links is shared, perhaps through a proxy that does not announce itself.
        site = Site(host, url, sign_in or bool(listed(library)))
        papers = len(library.home.index().papers)
        progress_bar().stop()
        library.home.progress = silent  # requests run in threads, and have no terminal
        server = server_for(library, site)
        address = site.address(listener.getsockname()[1])
        say(f"Serving {plural(papers, 'paper')} at {address} (Ctrl-C stops)")
        if site.needs_sign_in:
            say("Sign-in is required: `graphrec access add NAME` prints a person's link.")
        with suppress(KeyboardInterrupt):
            server.run([listener])


@click.group()
def access() -> None:
    """Issue, list and revoke the links with which people sign in to the web app.

    \b
    Example:
      graphrec access add ada --url https://papers.example.org
    """


@access.command("add")
@click.argument("person")
@_url_option
@click.option("--loads", is_flag=True, help="Let their uploads add and change shared papers.")
def add(person: str, url: str | None, loads: bool) -> None:
    """Print a new sign-in link. It opens the readers whose person is PERSON.

    \b
    Example:
      graphrec access add ada
    """
    from graphrec.web.access import issue

    sign_in, token = issue(open_library(), person, loads)
    emit(f"{url or f'http://localhost:{DEFAULT_PORT}'}/sign-in/{token}\n")
    say(f"Whoever holds this link is {sign_in.person}. It is not stored, so pass it on now.")


@access.command("list")
@format_option("json")
def list_(format_: str) -> None:
    """Show who has a sign-in link.

    \b
    Example:
      graphrec access list
    """
    from graphrec.cli import tables
    from graphrec.web.access import listed

    links = listed(open_library())
    if format_ == "json":
        emit_json(links)
    elif links:
        rows = [(link.person, link.issued, "yes" if link.loads else "no") for link in links]
        tables.show(tables.table(["person", "issued", "loads"], rows))
    else:
        say("No one has a link; `graphrec access add NAME` makes one.")


@access.command("revoke")
@click.argument("person")
def revoke(person: str) -> None:
    """End a person's sign-in links, mail links and feed addresses. Their marks stay.

    \b
    Example:
      graphrec access revoke ada
    """
    from graphrec.web.access import revoke as revoke_all

    ended = revoke_all(open_library(), person)
    say(f"Revoked {plural(ended, 'sign-in link')}, and the links in mails sent so far.")
