"""Small builders shared by the tests."""

import json

NO_ONNX = "onnxruntime is not installed; it has no build for Python 3.15"


def paper(id_, title, authors=(), references=(), **fields):
    """A line of graphrec's own format. An author's id is their name in lower case."""
    people = [{"id": name.lower().replace(" ", "-"), "name": name} for name in authors]
    return {"id": id_, "title": title, "authors": people, "references": list(references)} | fields


def write_jsonl(path, papers):
    path.write_text("".join(json.dumps(paper) + "\n" for paper in papers), "utf-8")
    return path
