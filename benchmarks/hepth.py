"""Loading hepth and listing, through the command line, on both stores."""

import statistics
from functools import partial
from pathlib import Path

from benchmarks.harness import data_file, neo4j_env, report, run, scratch
from benchmarks.scale import authors_at


def measure(home: Path, env: dict[str, str], load_target: str) -> str:
    graphrec = partial(run, home, **env)
    load = graphrec("load", data_file("hepth.jsonl.gz"), "--no-train")
    report("load and index", load.seconds, target=load_target)
    report("  peak memory", load.megabytes, "MB", target="1,000")
    train = graphrec("train")
    report("train", train.seconds, target="20")
    report("  peak memory", train.megabytes, "MB", target="1,000")
    output, (hub,) = "", authors_at(home, [1])
    for label, author in (("Juan Maldacena",) * 2, ("the best-connected", hub)):
        for method in ("blend", "basic", "can", "du-title"):
            runs = [graphrec("recommend", "--author", author, "--method", method) for _ in range(3)]
            seconds = statistics.median(each.seconds for each in runs)
            report(f"recommend for {label}, {method}", seconds, target="1.5")
            output += runs[0].output
    return output


def main() -> None:
    with scratch() as folder:
        report("--help", min(run(folder, "--help").seconds for _ in range(5)), target="0.2")
        report("demo", run(folder, "demo", XDG_CACHE_HOME=str(folder)).seconds, target="10")
        print("\nembedded")
        embedded = measure(folder / "embedded", {}, "15")
        print("\na newly started Neo4j")
        with neo4j_env(folder) as env:
            on_neo4j = measure(folder / "served", env, "25")
    print(f"\nThe stores' lists are {'identical' if embedded == on_neo4j else 'DIFFERENT'}.")


if __name__ == "__main__":
    main()
