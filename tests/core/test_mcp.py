"""`graphrec mcp`, through the official SDK's client."""

import asyncio
import os
import re
import sys

from mcp import Client, StdioServerParameters

from graphrec.mcp.server import server_for
from graphrec.scoring.options import VIEWS

ME = {"reader": "ada"}


def talk(server, conversation):
    async def run():
        async with Client(server) as client:

            async def call(tool, fails=False, **arguments):
                reply = await client.call_tool(tool, arguments)
                (content,) = reply.content
                assert reply.is_error == fails, content.text
                assert len(content.text) < 5_000
                return content.text

            await conversation(client, call)

    asyncio.run(run())


def ids(text):
    return re.findall(r"^\d+\. \[(.+?)\]", text, re.MULTILINE)


def test_a_session_over_stdio(generated):
    title = generated.get_paper("syn1").title

    async def conversation(_, call):
        assert "[syn1]" in await call("search", text=title)
        assert generated.get_paper("syn1").abstract[:50] in await call("show", what="syn1")
        assert "The newest" in await call("show", what="invented-0")
        await call("add_reader", name="ada", author="invented-0")
        assert await call("readers") == "ada"
        assert await call("mark", papers=["syn1", "syn2"], **ME) == "Changed 2 marks."
        assert f"relevant: [syn1] {title}" in await call("marks", **ME)
        listed = ids(await call("recommend", who=ME))
        assert listed == [entry.paper.id for entry in generated.recommend(**ME)]
        assert ids(await call("recommend", who=ME, view="foundations"))
        assert "Score" in await call("explain", paper=listed[0], who=ME)
        people = ids(await call("people", who={"about": title}, reviewers=True))
        assert people == [entry.author.id for entry in generated.people(about=title)]
        assert "Keep going" in await call("progress", top=2, **ME)
        assert await call("undo", **ME) == "Took back 2 marks."

    command = {"command": sys.executable, "args": ["-m", "graphrec", "mcp"]}
    talk(StdioServerParameters(**command, env=dict(os.environ)), conversation)
    assert generated.marks("ada") == []


def test_mistakes_are_explained_and_read_only_holds(generated, tmp_path):
    async def conversation(client, call):
        tools = (await client.list_tools()).tools
        assert {tool.annotations.read_only_hint for tool in tools} == {True}
        assert "Unknown tool" in await call("mark", True, papers=["syn1"], **ME)
        assert "no author matches" in await call("people", True, who={"author": "Nobody Here"})
        assert "exactly one" in await call("recommend", True, who={})
        assert "x.tex" in await call("recommend", True, who={"draft": str(tmp_path / "x.tex")})
        assert "50" in await call("search", True, text="x", top=51)
        who = {"like": "syn1"}
        assert await call("recommend", who=who, since=2005) == await call(
            "recommend", who=who, since="2005"
        )
        assert (
            await call("recommend", True, who=who, since=[])
            == "since: Input should be a valid string"
        )

    talk(server_for(generated, read_only=True), conversation)


def test_views_and_maps_are_those_of_the_library(generated):
    who = {"author": "invented-0"}

    def bracketed(text):
        return re.findall(r"\[(syn\d+)\]", text.partition("Bridges:")[0])

    async def conversation(_, call):
        for view in VIEWS:
            listed = ids(await call("recommend", who=who, view=view))
            assert listed == [entry.paper.id for entry in generated.recommend(**who, view=view)]
        drawn = generated.map(**who, size=40)
        text = await call("map", who=who, size=40, top=1)
        assert bracketed(text) == [drawn.papers_in(c)[0].paper.id for c in drawn.clusters]
        assert all(cluster.label in text for cluster in drawn.clusters)
        last = drawn.clusters[-1]
        text = await call("map", who=who, size=40, top=50, cluster=last.number)
        assert bracketed(text) == [placed.paper.id for placed in drawn.papers_in(last)]
        assert "has only" in await call("map", True, who=who, size=40, cluster=99)
        assert "No map" in await call("map", who={"about": "zzzz"})

    talk(server_for(generated, read_only=True), conversation)
