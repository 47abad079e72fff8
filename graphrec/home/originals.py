"""The two things in a home that cannot be made again: the catalogue and state.db."""

import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from graphrec.catalogue import Catalogue, manifest
from graphrec.state.database import State
from graphrec.system.files import DamageError, flush_to_disk


class Originals:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.state = State(home / "state.db")
        self._witness = home / ".has-catalogue"  # tells a lost folder from a new home

    def catalogue(self) -> Catalogue:
        """Raises `DamageError` if the manifest is damaged, or if the home has lost its papers."""
        catalogue, witnessed = Catalogue(self._home / "catalogue"), self._witness.exists()
        had_one = witnessed or (self._home / "graph" / "current.json").exists()
        if catalogue.revision() is None:
            if had_one:
                raise manifest.damage(catalogue.folder, "is missing or empty")
        elif not witnessed:
            with suppress(OSError):
                self._witness.touch(0o600)
        return catalogue

    def damage(self) -> dict[str, DamageError]:
        """What is wrong with the "papers" and with the "readers", from a check of every byte."""
        found = {}
        checks = {"papers": lambda: self.catalogue().check(), "readers": self.state.check}
        for part, check in checks.items():
            try:
                check()
            except DamageError as error:
                found[part] = error
        return found

    def replace(self, new: dict[str, Path]) -> Path:
        """Put new "papers" or "readers" in place. Returns the folder that keeps the damaged ones.

        If this is cut short, a part is missing, which is damage again. Hold the lock.
        """
        aside = self._home / f"damaged-{datetime.now():%Y-%m-%d}-{secrets.token_hex(2)}"
        aside.mkdir(0o700)
        # fetch.json says which papers need no fetching, so it goes with them.
        papers = self._home / "catalogue", self._home / "fetch.json"
        for part, source in new.items():
            files = papers if part == "papers" else self.state.files
            for file in filter(Path.exists, files):
                file.replace(aside / file.name)
            source.replace(files[0])
        flush_to_disk(self._home)
        return aside
