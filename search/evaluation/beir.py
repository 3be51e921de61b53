"""Data sets in BEIR's layout, plain or gzipped."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from accounts.errors import Refused


def documents(folder: Path) -> list[dict[str, str]]:
    """As the bulk call takes them."""
    rows = _rows(folder / "corpus.jsonl")
    found = [
        {"external_id": row["_id"], "title": str(row.get("title") or ""), "text": row["text"]}
        for row in rows
    ]
    return [
        each | {"text": each["text"] or each["title"]}
        for each in found
        if each["text"] or each["title"]
    ]


def questions(folder: Path, split: str = "test") -> list[dict[str, Any]]:
    """The split's queries, each with `grades` by external id."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for number, line in _lines(folder / "qrels" / f"{split}.tsv"):
        match line.strip().split("\t" if "\t" in line else None):
            case [query, *_, document, grade] if grade.removeprefix("-").isdecimal():
                grades[query] |= {document: int(grade)} if int(grade) > 0 else {}
            case _ if grades:  # Anything before the first row is a header.
                raise Refused(
                    f"Line {number} of {split}.tsv is not a query, a document and a grade."
                )
    rows = _rows(folder / "queries.jsonl")
    return [row | {"grades": grades[row["_id"]]} for row in rows if grades.get(row["_id"])]


def _rows(file: Path) -> Iterator[dict[str, Any]]:
    for number, line in _lines(file):
        try:
            row = orjson.loads(line)
            yield row | {"_id": str(row["_id"]), "text": row["text"].replace("\0", "")}
        except ValueError, KeyError, TypeError, AttributeError:
            raise Refused(f"Line {number} of {file} is not JSON with _id and text.") from None


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    packed = file.with_name(f"{file.name}.gz")
    try:
        opener: Any = gzip.open if packed.exists() else open
        with opener(packed if packed.exists() else file, "rt", encoding="utf-8-sig") as lines:
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    except (OSError, EOFError, UnicodeError) as error:
        raise Refused(f"Cannot read {file}: {error}") from None
