"""JSON and JSON Lines: lists of flat records as tables, the rest as `path: value` lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from search.parsing.decoding import decode
from search.parsing.draft import Draft
from search.parsing.extraction import UnreadableFile
from search.parsing.legibility import is_base64

_VALUE_START = re.compile(r"\S")
_MOST_COLUMNS = 50


def read(data: bytes, draft: Draft) -> None:
    try:
        values = list(_values(decode(data)))
    except json.JSONDecodeError as error:
        raise UnreadableFile(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from error
    _add(values[0] if len(values) == 1 else values, "", draft)


def _values(text: str) -> Iterator[Any]:
    # Numbers stay as they were written: 1.50 is not 1.5 to someone searching for it.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
    position = 0
    while start := _VALUE_START.search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        yield value


def _add(value: Any, path: str, draft: Draft) -> None:
    if _is_flat(value):
        if text := _text(value):
            draft.add("item", f"{path}: {text}" if path else text)
    elif isinstance(value, dict):
        for key, inner in value.items():
            _add(inner, f"{path}.{key}" if path else key, draft)
    elif columns := _columns(value):
        draft.add("paragraph", path)
        draft.add_table([columns, *([_text(row.get(key)) for key in columns] for row in value)])
    else:
        for index, inner in enumerate(value, 1):
            _add(inner, f"{path}[{index}]", draft)


def _columns(records: list[Any]) -> list[str]:
    if not all(isinstance(row, dict) and all(map(_is_flat, row.values())) for row in records):
        return []
    columns = list(dict.fromkeys(key for row in records for key in row))
    return columns if len(columns) <= _MOST_COLUMNS else []


def _is_flat(value: Any) -> bool:
    return not any(isinstance(x, dict | list) for x in (value if type(value) is list else [value]))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, str):
        return "(binary data)" if is_base64(value) else value
    return "" if value is None else json.dumps(value)
