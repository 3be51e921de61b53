"""Excel workbooks, streamed row by row."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from openpyxl import load_workbook

from search.parsing.draft import Draft
from search.parsing.number_formats import displayed
from search.parsing.readers import word
from search.parsing.sheets import Sheet, add_sheets


def read(data: bytes, draft: Draft) -> None:
    warnings.simplefilter("ignore")  # Each feature that it would not write back gets a warning.
    try:
        book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
        sheets: list[Any] = [book[name] for name in book.sheetnames]
    except TypeError, ValueError, KeyError, IndexError, OSError:
        sheets = []
    if sheets:
        add_sheets([Sheet(s.title, s.sheet_state != "visible", _rows(s)) for s in sheets], draft)
    else:
        # Strict Open XML, and styles that some exporters write, are beyond openpyxl.
        word.read(data, draft)
        draft.title = ""
        draft.note("This workbook is saved in an unusual way, so its sheets are not numbered.")


def _rows(sheet: Any) -> Iterator[list[str]]:
    if not hasattr(sheet, "iter_rows"):  # A chart on a sheet of its own.
        return
    sheet.reset_dimensions()  # Some programs declare a size that cuts rows off.
    for row in sheet.iter_rows():
        yield ["" if c.value is None else displayed(c.value, c.number_format) for c in row]
