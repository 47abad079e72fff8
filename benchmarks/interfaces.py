"""Each kind of question through Python, the web API, MCP and the command. Part of `scale`."""

import asyncio
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
from mcp import Client

from benchmarks import harness
from benchmarks.visiting import borrowed, store_env
from benchmarks.warm import sample_authors
from benchmarks.web import serving
from graphrec import Library
from graphrec.mcp.server import server_for
from graphrec.model.settings import Settings
from graphrec.scoring.options import VIEWS

SAMPLE = 7  # subjects of each kind; the command is run for the first
_PATHS = {"recommend": "list"}  # where the API's name is not the command's


@dataclass(frozen=True)
class Question:
    verb: str
    kind: str  # "author", "about" or "draft"
    subject: str
    view: str | None = None

    @property
    def options(self) -> dict[str, str]:
        return {"view": self.view} if self.view else {}

    def in_python(self, library: Library) -> None:
        getattr(library, self.verb)(**{self.kind: self.subject}, **self.options)

    def on_the_web(self, client: httpx.Client) -> None:
        if self.kind == "draft":
            draft = Path(self.subject)
            reply = client.post("/api/ask", files={"draft": (draft.name, draft.read_bytes())})
        else:
            path = f"/api/{_PATHS.get(self.verb, self.verb)}"
            reply = client.post(path, params=self.options, json={self.kind: self.subject})
        reply.raise_for_status()

    def as_arguments(self) -> Iterator[str]:
        yield self.verb
        for name, value in {self.kind: self.subject, **self.options}.items():
            yield f"--{name}={value}"


def questions(library: Library, folder: Path) -> dict[str, list[Question]]:
    """For authors drawn at random; the texts are those of papers on their lists."""
    authors = sample_authors(library)[:SAMPLE]
    papers = [library.recommend(author).entries[-1].paper for author in authors]
    drafts = [folder / f"{number}.md" for number in range(SAMPLE)]
    for draft, paper in zip(drafts, papers, strict=True):
        draft.write_text(f"# More on {paper.title}\n\n{paper.abstract}\n", "utf-8")
    titles = [paper.title for paper in papers]
    return {
        "a list": [Question("recommend", "author", author) for author in authors],
        "a sentence": [Question("recommend", "about", title) for title in titles],
        "a draft": [Question("recommend", "draft", str(draft)) for draft in drafts],
        **{view: [Question("recommend", "author", a, view) for a in authors] for view in VIEWS},
        "a map": [Question("map", "author", author) for author in authors],
        "collaborators": [Question("people", "author", author) for author in authors],
        "experts": [Question("people", "about", title) for title in titles],
    }


async def through_mcp(library: Library, asked: list[Question]) -> list[float]:
    times = []
    async with Client(server_for(library)) as client:
        for question in asked:
            start, who = time.perf_counter(), {question.kind: question.subject}
            reply = await client.call_tool(question.verb, {"who": who, **question.options})
            times.append(time.perf_counter() - start)
            if reply.is_error:
                raise SystemExit(f"{question} failed: {reply.content}")
    return times


def measure(settings: Settings) -> None:
    with borrowed(settings) as library, harness.scratch() as folder, ExitStack() as stack:
        token = library.access.issue("visitor")[1]
        address, _ = stack.enter_context(serving(library.settings))
        headers = {"Authorization": f"Bearer {token}"}
        client = httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=120)
        stack.enter_context(client)
        command = partial(harness.run, library.settings.home, **store_env(settings))
        print(f"{'median ms':<20}{'Python':>9}{'web API':>9}{'MCP':>9}{'command':>9}")
        for name, asked in questions(library, folder).items():
            columns = (
                [harness.seconds(partial(each.in_python, library)) for each in asked],
                [harness.seconds(partial(each.on_the_web, client)) for each in asked],
                asyncio.run(through_mcp(library, asked)),
                [command(*asked[0].as_arguments()).seconds],
            )
            medians = "".join(f"{statistics.median(times) * 1e3:>9.0f}" for times in columns)
            print(f"{name:<20}{medians}", flush=True)
