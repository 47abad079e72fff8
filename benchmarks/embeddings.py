"""What sentence embeddings add to the shipped `blend`, on copies of corpora without abstracts."""

import json
from dataclasses import replace

from benchmarks.harness import data_file, report, scratch, seconds
from benchmarks.quality.data import read_corpus
from graphrec import Library
from graphrec.evaluation.summary import summarise
from graphrec.index.embeddings import embed
from graphrec.model.settings import Settings

MODEL = "Xenova/all-MiniLM-L6-v2"
TRIALS = {
    "cf": [{"split": "marks", "seed": seed} for seed in range(5)],
    "vis": [{"split": split, "years": range(2018, 2022)} for split in ("time", "feed")],
    "hepth": [{"split": split, "years": (1999, 2000)} for split in ("time", "feed")],
}


def papers_of(corpus):
    return read_corpus(data_file(f"{corpus}.jsonl.gz"))


def gains(corpus, folder, missing):
    """Load the copy with and without the model, and grade both on the same subjects."""
    copy = folder / "papers.jsonl"
    kept = ({k: v for k, v in paper.items() if k not in missing} for paper in papers_of(corpus))
    copy.write_text("".join(json.dumps(paper) + "\n" for paper in kept))
    outcomes = {}
    for name, model in (("words", None), ("embeddings", MODEL)):
        with Library(settings=Settings(folder / name, embeddings=model)) as library:
            library.load([copy], train=False)
            if corpus == "cf":
                library.mark_from(data_file("cf.marks.csv"), train=False)
            for trial in TRIALS[corpus]:
                found = library.evaluation.run(
                    ["blend:explore=0"], baseline="blend:explore=0", train=False, **trial
                )
                labelled = (replace(outcome, method=name) for outcome in found.outcomes)
                outcomes.setdefault(found.split, []).extend(labelled)
    for split, graded in outcomes.items():
        words, embeddings, *_ = summarise(graded, "words")
        before, after = words.metrics["ndcg"], embeddings.metrics["ndcg"]
        print(
            f"{corpus}, {split}, no {' or '.join(missing)}, {words.subjects} subjects: "
            f"nDCG@10 {before.mean:.3f} → {after.mean:.3f} "
            f"({after.difference / before.mean:+.1%}, p = {after.p:.3f})",
            flush=True,
        )


def main():
    titles = [paper["title"] for paper in papers_of("vis")]
    with scratch() as cache:
        embed(titles[:1], MODEL, cache)  # the download is not timed
        first, again = (seconds(lambda: embed(titles, MODEL, cache)) for _ in range(2))
        report(f"embedding {len(titles):,} titles", first)
        report("the same from the cache", again, baseline=("the first time", first))
    for corpus in TRIALS:
        with scratch() as folder:
            gains(corpus, folder, ("abstract", "keywords"))


if __name__ == "__main__":
    main()
