"""`make bench` runs every benchmark at its default size; `ARGS="scale --help"` picks one.

Those on real corpora read the folder in GRAPHREC_BENCH_DATA. `quality` runs only by name.
"""

import subprocess
import sys
from pathlib import Path

NAMES = sorted(
    path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "def main(" in path.read_text()
)

if sys.argv[1:] and sys.argv[1] not in [*NAMES, "quality"]:
    sys.exit(f"choose one of {', '.join(NAMES)} or quality")
failed = []
for name in sys.argv[1:2] or NAMES:
    print(f"\n== {name}", flush=True)
    if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *sys.argv[2:]]):
        failed.append(name)
sys.exit(f"did not finish: {', '.join(failed)}" if failed else 0)
