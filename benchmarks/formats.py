"""Reading each format at 1,000 and 100,000 records: time per record, and peak memory.

Each reading has a process of its own, so that its memory is its own. The time is CPU time.
The small file is read once beforehand, so that imports do not hide growth.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks import harness
from graphrec import loaders
from graphrec.model.records import Record
from tests.loaders import samples

SMALL, LARGE = 1_000, 100_000


def _seconds_per_record(path: Path, count: int) -> float:
    start = time.process_time()
    (source,) = loaders.read([path])
    found = sum(isinstance(item, Record) for item in source.items)
    if found != count:
        raise RuntimeError(f"{path.name} gave {found} of {count} records")
    return (time.process_time() - start) / count


def _peak_megabytes() -> float:
    """Linux's count for this program alone; `ru_maxrss` would include the parent's."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def _measure(small: Path, large: Path) -> tuple[float, float, float, float]:
    _seconds_per_record(small, SMALL)
    few, few_memory = _seconds_per_record(small, SMALL), _peak_megabytes()
    return few, few_memory, _seconds_per_record(large, LARGE), _peak_megabytes()


def main(names: list[str] | None = None) -> None:
    for name in names or samples.ALL:
        with harness.scratch() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            paths = [folder / f"{count}-{name}" for count in (SMALL, LARGE)]
            for path, count in zip(paths, (SMALL, LARGE), strict=True):
                path.write_text(samples.text(name, count), "utf-8")
            few, few_memory, many, many_memory = pool.submit(_measure, *paths).result()
        at_small = f"at {SMALL:,}"
        harness.report(
            f"{name}, a record of {LARGE:,}", many * 1e6, "µs", baseline=(at_small, few * 1e6)
        )
        harness.report(f"{name}, peak memory", many_memory, "MB", baseline=(at_small, few_memory))


if __name__ == "__main__":
    main(sys.argv[1:])
