"""What every kind of workbook has in common."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from search.parsing.draft import Draft


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    rows: Iterable[Sequence[str]]


def add_sheets(sheets: Sequence[Sheet], draft: Draft) -> None:
    """Each sheet is a page. A hidden one stays out: whoever shared the file may not know of it."""
    draft.count_pages(len(sheets))
    for draft.page, sheet in enumerate(sheets, 1):
        if sheet.is_hidden:
            draft.report["unread_pages"].append(draft.page)
            draft.note(f"The hidden sheet “{sheet.name}” was left out.")
            continue
        rows = filter(any, sheet.rows)
        if first := next(rows, None):
            draft.add_heading(sheet.name, 1)
            draft.add_table(chain([first], rows))
