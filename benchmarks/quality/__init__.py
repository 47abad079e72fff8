"""How good graphrec's lists are, beside other rankers. docs/benchmarks.md describes the trials."""
