"""Which methods to compare, written as text: `can:weighting=lc,max-path=2`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from graphrec.errors import UsageError
from graphrec.evaluation.results import Sweep
from graphrec.scoring.options import METHODS, OWNERS, WEIGHTINGS, Options

RANDOM = "random"  # lists papers by chance, to show what each metric gives for nothing
SPLITS = ("time", "feed", "marks", "hide-two")
AUTHOR_SPLITS = ("time", "feed")
DEFAULT_BASELINE = "basic"
DEFAULT_SAMPLE = 300
MAX_METHODS = 200

_TYPES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("users", "max-path"), int),
    **dict.fromkeys(("explore", "gamma", "k", "threshold", "neighbor-share", "diversity"), float),
    **dict.fromkeys(("weighting", "diversify"), str),
    "weights": lambda text: tuple(map(float, text.split("/"))),
}
_USUAL_VALUES = {"users": "1,2,4,6,9,12,20,40", "max-path": "1,2,3,4"}


@dataclass(frozen=True)
class Plan:
    methods: dict[str, Options | None]  # by label; None stands for `random`
    sweep: Sweep | None


def plan(split: str, methods: Sequence[str], baseline: str, sweep: str | None) -> Plan:
    """The baseline, then each method, once for each value of the swept parameter."""
    authors = split in AUTHOR_SPLITS
    swept = _sweep(sweep, methods, authors) if sweep else None
    if swept:
        lines = swept.lines
        methods = [
            label for m in methods or lines for label in (lines[m].values() if m in lines else [m])
        ]
    elif not methods:
        methods = ["blend", "hybrid", *(["du-title", "can"] if authors else []), RANDOM]
    if len(methods) > MAX_METHODS:
        raise UsageError(f"at most {MAX_METHODS} methods can be compared; got {len(methods)}")
    return Plan({label: parse(label) for label in (baseline, *methods)}, swept)


def parse(label: str) -> Options | None:
    method, _, rest = label.partition(":")
    if label == RANDOM:
        return None
    if method not in METHODS:
        raise UsageError(f"method must be one of {', '.join(METHODS)}, {RANDOM}; got {label!r}")
    parameters = {}
    for pair in filter(None, rest.split(",")):
        name, _, value = (part.strip() for part in pair.partition("="))
        try:
            parameters[name.replace("-", "_")] = _TYPES[_parameter(name)](value)
        except ValueError:
            raise UsageError(f"{label}: {value!r} is not a value for {name}") from None
    return Options(method, **parameters)


def _parameter(name: str) -> str:
    known = name.strip().replace("_", "-")
    if known not in _TYPES:
        raise UsageError(f"a parameter is one of {', '.join(sorted(_TYPES))}; got {name!r}")
    return known


def _sweep(text: str, methods: Sequence[str], authors: bool) -> Sweep:
    name, _, values = text.partition("=")
    name = _parameter(name)
    values = values or _USUAL_VALUES.get(name, "")
    if not values and name != "weighting":
        raise UsageError(f"give the values to sweep, as in {name}=A,B,C")
    owners = OWNERS.get(name.replace("-", "_"), METHODS)
    if not methods and name == "weighting":
        methods = ["can" if authors else "hybrid"]
    elif not methods and name == "max-path":
        methods = [f"can:weighting={weighting}" for weighting in WEIGHTINGS["can"]]
    lines = {}
    for label in methods or [method for method in owners if authors or method != "can"]:
        method, colon, _ = label.partition(":")
        if method in owners:
            each = map(str.strip, values.split(",")) if values else WEIGHTINGS[method]
            lines[label] = {v: f"{label}{',' if colon else ':'}{name}={v}" for v in each}
    if not lines:
        raise UsageError(f"{name} belongs to {', '.join(owners)}; name one of them as a method")
    return Sweep(name, lines)
