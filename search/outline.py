"""The headings and table header in force at each place in a document."""

import re
from bisect import bisect_left, bisect_right
from itertools import takewhile

from search.cuts import Span
from search.parsing import Block, Extraction

_HEADING_MARKS = re.compile(r"^#{1,6}\s+|\s#+$")


def heading_name(heading: str) -> str:
    """A heading's words, without the marks that Markdown kept verbatim has around them."""
    return _HEADING_MARKS.sub("", heading.partition("\n")[0].strip()).strip()


class Outline:
    def __init__(self, extraction: Extraction) -> None:
        self.blocks = extraction.blocks
        self._starts = [block.start for block in self.blocks]
        self._paths: list[tuple[str, ...]] = []
        self._table_headers: list[str] = []
        open_headings: dict[int, str] = {}
        path: tuple[str, ...] = ()
        table_header = ""
        for kind, start, end, _, level in self.blocks:
            if kind == "heading":
                open_headings = {n: name for n, name in open_headings.items() if n < level}
                open_headings[level] = heading_name(extraction.text[start:end])
                path = tuple(open_headings.values())
            self._paths.append(path)
            self._table_headers.append(table_header if kind == "row" else "")
            if kind == "header_row":
                table_header = extraction.text[start:end].partition("\n")[0].strip()
            elif kind != "row":
                table_header = ""

    def within(self, span: Span) -> list[Block]:
        """The blocks that a span touches."""
        first, last = self._ends(span)
        return self.blocks[first : last + 1]

    def context(self, span: Span) -> tuple[int | None, list[str], str]:
        """A span's page, the headings that all of it is under, and the table it continues."""
        first, last = self._ends(span)
        opening = next((n for n in range(first, last) if self.blocks[n].kind != "heading"), last)
        pairs = zip(self._paths[opening], self._paths[last], strict=False)
        shared = [name for name, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
        return self.blocks[first].page, shared, self._table_headers[first]

    def _ends(self, span: Span) -> tuple[int, int]:
        return bisect_right(self._starts, span[0]) - 1, bisect_left(self._starts, span[1]) - 1
