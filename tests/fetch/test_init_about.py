"""From a description to a first list."""

from graphrec.fetching.described import PART
from tests.fetch.conftest import work
from tests.servers import unavailable


def test_an_empty_home_is_filled_around_a_description(openalex, cli, library):
    kelp = work(1, title="Kelp forests recover after marine heat waves", references=("10.5555/2",))
    cited = work(2, title="Urchin grazing")
    citing = work(3, title="Otters return", year=2022, references=("10.5555/1",))
    openalex.publish([kelp, cited, citing, work(4, title="Parsing sign languages")])
    result = cli("init", "--about", "How do kelp forests recover from heat?")
    assert result.stdout.index(kelp.title) < 200 and PART in result.stderr
    assert library.stats().papers == 3
    (reader,) = library.readers.all()
    assert (reader.name, library.marks(reader.name)) == ("kelp-forests-recover", [])

    openalex.requests.clear()
    assert cli("init", "--about", reader.about, "--offline").stdout == result.stdout
    assert "exists" in cli("init", "--about", "kelp forests recover", status=1).stderr
    assert "no word" in cli("init", "--about", "of the", status=2).stderr
    assert not openalex.requests


def test_the_description_outlasts_an_outage(openalex, cli, library):
    openalex.publish([work(1, title="Kelp forests")])
    for _ in range(12):
        openalex.fail(unavailable())
    cli("init", "--about", "kelp", "--reader", "ada", status=1)
    assert library.readers.get("ada").about == "kelp"
