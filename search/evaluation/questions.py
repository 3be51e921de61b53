"""Reads labelled questions from a CSV or JSONL file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypedDict

import orjson
from django.core.files import File
from django.db.models import Q

from accounts.errors import Refused, TooLarge
from search import access
from search.parsing import UnreadableFile
from search.parsing.decoding import decode
from search.parsing.readers.delimited import rows_of

MAX_QUESTIONS = 5000
MAX_BYTES = 10 * 2**20
_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}")
_COLUMNS = {
    "question": ("question", "query", "text"),
    "document": ("document", "documents", "external_id", "title"),
    "grade": ("grade", "score", "relevance"),
}


class Labelled(TypedDict):
    text: str
    grades: dict[str, int]  # By document id.


def read_questions(file: File[Any]) -> list[Labelled]:
    """A document is named by its external id, its title or its id."""
    if file.size > MAX_BYTES:
        raise TooLarge(f"A file of questions is at most {MAX_BYTES >> 20} MB.")
    try:
        text = decode(file.read()).replace("\0", "")
    except UnreadableFile as error:
        raise Refused(str(error)) from None
    is_json = str(file.name).lower().endswith((".jsonl", ".json", ".ndjson"))
    labels = [label for row in (_objects if is_json else _records)(text) for label in _labels(row)]
    ids = document_ids({name for _, name, _ in labels})
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for question, name, grade in labels:
        if grade > 0:
            grades[question][ids[name]] = grade
    if not 0 < len(grades) <= MAX_QUESTIONS:
        raise Refused(f"The file must hold from 1 to {MAX_QUESTIONS:,} questions with a document.")
    return [Labelled(text=question, grades=graded) for question, graded in grades.items()]


def _objects(text: str) -> list[dict[str, Any]]:
    try:
        lines = [text] if text.lstrip().startswith("[") else filter(str.strip, text.split("\n"))
        parsed = list(map(orjson.loads, lines))
        return [
            dict(row) for each in parsed for row in (each if isinstance(each, list) else [each])
        ]
    except (ValueError, TypeError) as error:
        raise Refused(f"Each line must be a JSON object: {error}") from None


def _records(text: str) -> list[dict[str, Any]]:
    rows = [row for row in rows_of(text) if any(map(str.strip, row))]
    for position, header in enumerate(rows):
        names = {cell.strip().lower() for cell in header}
        if names & set(_COLUMNS["question"]) and names & set(_COLUMNS["document"]):
            return [dict(zip(header, row, strict=False)) for row in rows[position + 1 :]]
    raise Refused("The file needs a header row with the columns question and document.")


def _labels(row: dict[str, Any]) -> Iterable[tuple[str, str, int]]:
    row = {name.strip().lower(): value for name, value in row.items()}
    question, named, grade = (
        next((row[name] for name in names if row.get(name) not in (None, "")), "")
        for names in _COLUMNS.values()
    )
    question, grade = " ".join(str(question).replace("\0", "").split()), str(grade).strip() or "1"
    if not question or not named:
        raise Refused(f"The row “{str(question or named)[:200]}” needs a question and a document.")
    if not grade.isdecimal():
        raise Refused(f"The grade of “{question[:200]}” is not a whole number: {grade[:20]}")
    names = named if isinstance(named, list) else [named]
    return [(question, str(name).strip().replace("\0", ""), int(grade[:3])) for name in names]


def document_ids(names: set[str]) -> dict[str, str]:
    by_id = Q(id__in=[name for name in names if _UUID.fullmatch(name)])
    rows = access.documents().filter(by_id | Q(external_id__in=names) | Q(title__in=names))
    exact: dict[str | None, set[str]] = defaultdict(set)
    titled: dict[str, set[str]] = defaultdict(set)
    for id, external_id, title in rows.values_list("id", "external_id", "title"):
        for holders in exact[str(id)], exact[external_id], titled[title]:
            holders.add(str(id))
    found = {name: exact[name] or titled[name] for name in sorted(names)}
    for name, ids in found.items():
        if len(ids) != 1:
            raise Refused(f"{len(ids) or 'No'} documents that you may read are called {name!r}.")
    return {name: min(ids) for name, ids in found.items()}
