"""Laying a table with merged cells out as a plain grid."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

_WIDEST_SPAN = 100


class Cell(NamedTuple):
    text: str
    columns: int
    rows: int


def grid(rows: Iterable[Iterable[Cell]]) -> Iterator[list[str]]:
    """Rows of cell texts. A cell that spans rows is repeated, so that each row stands alone."""
    spanning: dict[tuple[int, int], str] = {}
    for index, row in enumerate(rows):
        texts: list[str] = []
        for cell in [*row, Cell("", 1, 1)]:  # The extra cell draws in spans at the row's end.
            while (index, len(texts)) in spanning:
                texts.append(spanning.pop((index, len(texts))))
            for text in [cell.text, *[""] * (min(cell.columns, _WIDEST_SPAN) - 1)]:
                for below in range(1, min(cell.rows, _WIDEST_SPAN)):
                    spanning[index + below, len(texts)] = text
                texts.append(text)
        yield texts
