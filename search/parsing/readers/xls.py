"""Excel 97-2003 workbooks."""

from collections.abc import Iterator
from typing import Any

import xlrd
from openpyxl.styles.numbers import is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from search.parsing.draft import Draft
from search.parsing.number_formats import displayed
from search.parsing.sheets import Sheet, add_sheets


def read(data: bytes, draft: Draft) -> None:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True)
    add_sheets([Sheet(s.name, bool(s.visibility), _rows(s, book)) for s in book.sheets()], draft)


def _rows(sheet: Any, book: Any) -> Iterator[list[str]]:
    for row in sheet.get_rows():
        yield [_text(cell, book) for cell in row]


def _text(cell: Any, book: Any) -> str:
    style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    value, number_format = cell.value, (style and style.format_str) or ""
    if cell.ctype == xlrd.XL_CELL_DATE:
        epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
        value = from_excel(value, epoch, timedelta=is_timedelta_format(number_format))
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code.get(value)
    return displayed(value, number_format)
