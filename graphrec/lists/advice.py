"""What the home's owner can do about a list. Other readers cannot run these commands."""

from graphrec.model.ids import namespace
from graphrec.results import Recommendations


def advice(found: Recommendations) -> list[str]:
    """Sentences, with commands between backticks."""
    sentences = []
    if found.off_subject:
        sentences.append("`graphrec init --about TEXT` fetches papers on a subject.")
    described = (entry.paper for entry in found if entry.reason)  # others hold only an id
    if any(not paper.title and namespace(paper.id) != "cited" for paper in described):
        sentences.append("`graphrec fetch fill` looks up the works that have no title here.")
    return sentences
