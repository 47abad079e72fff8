"""The choice of method and its parameters. Light enough for `--help` to import."""

from collections.abc import Collection
from dataclasses import dataclass

from graphrec.errors import UsageError

METHODS = ("blend", "hybrid", "basic", "du", "du-title", "du-refs", "du-sim", "can")
WEIGHTINGS = {
    "can": ("rcp-plsim", "lc", "rcp-pl", "rcp-sim"),  # the first is the default
    "hybrid": ("variance", "fixed", "variance-max", "tuned"),
}
VIEWS = ("foundations", "recent", "surveys")
DIVERSIFIERS = ("mmr", "portfolio")
DEFAULT_EXPLORE = 0.2
DEFAULT_GAMMA = 0.2
MAX_PATH = 6

_DISSIMILAR = ("du", "du-title", "du-refs", "du-sim")
OWNERS = {  # the methods that read each parameter; all of them take a diversifier
    "explore": ("blend",),
    "gamma": ("basic", *_DISSIMILAR, "can"),
    "k": (*_DISSIMILAR, "can"),
    "users": _DISSIMILAR,
    "threshold": ("du-sim",),
    "max_path": ("can",),
    "weighting": tuple(WEIGHTINGS),
    "neighbor_share": (*_DISSIMILAR, "can"),
    "weights": ("hybrid",),
}


@dataclass(frozen=True)
class Options:
    method: str = "blend"
    explore: float | None = None  # blend: the share of discoveries
    all: bool = False  # blend: go on below the relevance floor, which no other method has
    gamma: float = DEFAULT_GAMMA  # how fast a researcher's older papers lose weight, per year
    k: float = 1.0  # the constant in the reciprocal weights
    users: int | None = None  # du*: how many dissimilar users; 12 for juniors, 9 for seniors
    threshold: float = 0.4  # du-sim: users must be less similar than this
    max_path: int = 3  # can: the largest co-authorship distance
    weighting: str | None = None  # can, hybrid
    neighbor_share: float | None = None  # du*, can: the other people's share of the profile
    weights: tuple[float, float, float] | None = None  # hybrid: authors, keywords, references
    diversify: str | None = None
    diversity: float = 0.5  # 0 keeps the order by score; 1 looks at variety alone

    def __post_init__(self) -> None:
        self._one_of("method", METHODS)
        self._one_of("diversify", DIVERSIFIERS)
        self._check_owners(
            [name for name, value in vars(self).items() if value != getattr(Options, name)]
        )
        self._one_of("weighting", WEIGHTINGS.get(self.method, ()))
        for name in ("explore", "gamma", "threshold", "neighbor_share", "diversity"):
            self._within(name, 0, 1)
        self._within("k", 1e-6, 1e6)
        self._within("users", 1, 10_000)
        self._within("max_path", 1, MAX_PATH)
        if self.weights is not None:
            if self.weighting not in (None, "fixed"):
                raise UsageError("weights belong to hybrid with the fixed weighting")
            finite = all(0 <= weight < float("inf") for weight in self.weights)
            if not (finite and len(self.weights) == 3 and sum(self.weights) > 0):
                raise UsageError("weights must be three numbers, none below 0 and not all 0")

    def check_used(self, given: Collection[str]) -> None:
        """UsageError if a parameter that someone gave, even at its default, would do nothing."""
        self._check_owners(given)
        if "k" in given and self.weighting == "lc":
            raise UsageError("k has no effect with the lc weighting")

    def _check_owners(self, given: Collection[str]) -> None:
        for name, owners in OWNERS.items():
            no_exploring = name == "explore" and not self.explore  # which every method can do
            if name in given and self.method not in owners and not no_exploring:
                name = name.replace("_", "-")
                raise UsageError(f"{name} belongs to {', '.join(owners)}, not to {self.method}")
        if "diversity" in given and not self.diversify:
            raise UsageError(f"diversity needs diversify: {' or '.join(DIVERSIFIERS)}")

    def _one_of(self, name: str, choices: tuple[str, ...]) -> None:
        if (value := getattr(self, name)) is not None and value not in choices:
            raise UsageError(f"{name} must be one of {', '.join(choices)}; got {value!r}")

    def _within(self, name: str, low: float, high: float) -> None:
        if (value := getattr(self, name)) is not None and not low <= value <= high:
            name = name.replace("_", "-")
            raise UsageError(f"{name} must be between {low:g} and {high:g}; got {value}")
