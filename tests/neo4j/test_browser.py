"""The link, the style sheet and the favourites in the real Neo4j Browser."""

from playwright.sync_api import expect

from graphrec.browser import queries
from tools.neo4j_server import HOST

PATIENCE = 60_000  # milliseconds


def open_link(chromium, server, link):
    """A signed-in page that can reach nothing but `server`; Browser asks for outside scripts."""
    page = chromium.new_page(viewport={"width": 1280, "height": 860}, service_workers="block")
    page.set_default_timeout(PATIENCE)
    http, bolt = f"http://{HOST}:{server.http_port}/", f"ws://{HOST}:{server.bolt_port}"
    page.context.route(lambda url: not url.startswith((http, "blob:")), lambda route: route.abort())
    page.context.route_web_socket(lambda url: not url.startswith(bolt), lambda _: None)
    page.goto(link)
    page.get_by_test_id("password").fill(server.password)
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected").first.wait_for()
    return page


def drop(page, path):
    """Drag a file onto the page."""
    files = page.evaluate_handle(
        """([name, bytes]) => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(bytes)], name));
            return files;
        }""",
        [path.name, list(path.read_bytes())],
    )
    for event in ("dragenter", "drop"):
        page.get_by_test_id("main").dispatch_event(event, {"dataTransfer": files})


def test_the_link_the_style_and_the_favourites(small, cli, chromium, neo4j_server, tmp_path):
    link = cli("browse", "Gus O'Gum", "--no-open").stdout.strip()
    page = open_link(chromium, neo4j_server, link)
    cli("browse", "--kit", tmp_path)
    drop(page, tmp_path / "graphrec.grass")
    page.get_by_test_id("editor-Run").click()
    nodes = page.locator("svg g.node")
    expect(nodes).to_have_count(5, timeout=PATIENCE)
    for caption, colour in (("Gus", "#F5C45E"), ("Islands", "#BFE0F5")):
        circle = nodes.filter(has_text=caption).locator("circle.b-outline")
        expect(circle).to_have_attribute("fill", colour)

    drop(page, tmp_path / "graphrec-favourites.zip")
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_text("graphrec", exact=True).click()
    for text in queries.queries().values():
        expect(
            page.get_by_text(text.splitlines()[0].removeprefix("// "), exact=True)
        ).to_be_visible()
    page.close()
