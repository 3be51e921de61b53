"""Data sets in BEIR's layout, gzipped."""

import gzip
from collections import defaultdict
from pathlib import Path
from typing import Any

import orjson


def documents(folder: Path) -> list[dict[str, str]]:
    """As the bulk call takes them."""
    return [
        {"external_id": row["_id"], "title": row["title"], "text": row["text"]}
        for row in _rows(folder / "corpus.jsonl.gz")
        if row["text"].strip()
    ]


def questions(folder: Path, split: str = "test") -> list[dict[str, Any]]:
    """The split's queries, each with `grades` by external id."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for line in (folder / "qrels" / f"{split}.tsv").read_text("utf-8").splitlines()[1:]:
        query, document, grade = line.split("\t")
        if int(grade) > 0:
            grades[query][document] = int(grade)
    rows = _rows(folder / "queries.jsonl.gz")
    return [row | {"grades": grades[row["_id"]]} for row in rows if row["_id"] in grades]


def _rows(file: Path) -> list[dict[str, Any]]:
    with gzip.open(file) as lines:
        return list(map(orjson.loads, lines))
