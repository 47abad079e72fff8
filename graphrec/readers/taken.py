"""What became of the papers of a reader's library file."""

from collections.abc import Mapping
from dataclasses import dataclass

from graphrec.model.readers import LIKED
from graphrec.model.text import plural


@dataclass(frozen=True, kw_only=True)
class Taken:
    papers: int  # loaded papers among the entries; those without a mark are now marked relevant
    private: int  # the others, which are kept as private papers
    stayed: dict[str, int]  # of `papers`, how many keep the marks "irrelevant" and "known"
    waiting: int  # entries with only an id, which count once their paper is loaded
    followed: int  # the papers, loaded or private, that now steer the reader's lists

    def sentences(self) -> list[str]:
        """The first says what lists follow, and the others account for the rest."""
        said = [f"Your list now follows {plural(self.followed, 'paper')} from your file."]
        if not self.followed:
            said = ["Your list follows no paper from your file."]
        if self.stayed:
            said.append(stayed_sentence(self.stayed))
        if self.private:
            said.append(f"{self.private:,} kept private, as this library does not have them.")
        if self.waiting:
            said.append(f"{self.waiting:,} with only an id, which will count once loaded.")
        return said


def unliked(tally: Mapping[str, int]) -> dict[str, int]:
    return {mark: count for mark, count in sorted(tally.items()) if mark not in LIKED}


def stayed_sentence(stayed: Mapping[str, int]) -> str:
    counts = " and ".join(f"{count:,} {mark}" for mark, count in stayed.items())
    return f"Earlier marks stay: {counts}."
