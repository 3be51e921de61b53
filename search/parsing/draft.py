"""The document that a reader is writing out, block by block."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from search.parsing.extraction import Block, Extraction, Kind, UnreadableFile, new_report
from search.parsing.limits import MAX_CHARACTERS, MAX_PAGES
from search.parsing.plain import storable

CELL_SEPARATOR = " | "
_LONGEST_HEADING = 200
_MOST_NOTES = 50
_HEADER_SEARCH_ROWS = 20
_INVISIBLE = re.compile("[\xad\u200b\ufeff\ufffe]")
_ON_THE_NEXT_LINE = {("item", "item"), ("header_row", "row"), ("row", "row")}


@dataclass
class Job:
    """What a file shares with the attachments and archived files inside it."""

    language: str
    tesseract: Path
    expanded_bytes: int = 0
    inner_files: int = 0
    ocr_pages: int = 0


@dataclass
class Draft:
    job: Job
    depth: int = 0
    title: str = ""
    page: int | None = None
    report: dict[str, Any] = field(default_factory=new_report)
    blocks: list[Block] = field(default_factory=list)
    _parts: list[str] = field(default_factory=list)

    def add(self, kind: Kind, text: str, level: int = 0) -> None:
        text = _INVISIBLE.sub("", storable(text)).strip()
        if not text:
            return
        start = 0
        if self.blocks:
            last = self.blocks[-1]
            self._parts.append("\n" if (last.kind, kind) in _ON_THE_NEXT_LINE else "\n\n")
            start = last.end + len(self._parts[-1])
        if start + len(text) > MAX_CHARACTERS:
            raise UnreadableFile(
                f"The file holds more than {MAX_CHARACTERS:,} characters. Split it into parts."
            )
        self._parts.append(text)
        self.blocks.append(Block(kind, start, start + len(text), self.page, level))

    def add_heading(self, text: str, level: int) -> None:
        if len(text) > _LONGEST_HEADING:
            self.add("paragraph", one_line(text))
        else:
            self.add("heading", one_line(text), level)

    def add_table(self, rows: Iterable[Sequence[str]], *, has_header: bool = True) -> None:
        """One line a row. Empty rows and columns go, and a title above the header stays text."""
        table = [cells for row in rows if any(cells := [one_line(cell) for cell in row])]
        used = sorted({column for row in table for column, cell in enumerate(row) if cell})
        header = _header_index(table) if has_header else -1
        for index, row in enumerate(table):
            if index < header:
                self.add("paragraph", CELL_SEPARATOR.join(filter(None, row)))
                continue
            cells = [row[column] for column in used if column < len(row)]
            while not cells[-1]:
                cells.pop()
            self.add("header_row" if index == header else "row", CELL_SEPARATOR.join(cells))

    def add_extraction(self, extraction: Extraction, *, demote: int = 0) -> None:
        for kind, start, end, _, level in extraction.blocks:
            self.add(kind, extraction.text[start:end], level and level + demote)

    def count_pages(self, pages: int) -> None:
        if pages > MAX_PAGES:
            raise UnreadableFile(
                f"The file has {pages:,} pages; the limit is {MAX_PAGES:,}. Split it into parts."
            )
        self.report["pages"] = pages

    def note(self, remark: str) -> None:
        notes = self.report["notes"]
        if remark not in notes and len(notes) < _MOST_NOTES:
            notes.append(storable(remark))

    def opening_heading(self) -> str:
        """The heading that opens the document, if it outranks every other."""
        if not self.blocks or self.blocks[0].kind != "heading":
            return ""
        top = self.blocks[0].level
        rivalled = any(0 < block.level <= top for block in self.blocks[1:])
        return "" if rivalled else self._parts[0]

    def finish(self) -> Extraction:
        if self.report["pages"] is not None:
            self.report["pages_read"] = self.report["pages"] - len(self.report["unread_pages"])
        title = one_line(storable(self.title))[:_LONGEST_HEADING]
        return Extraction(title, "".join(self._parts), self.blocks, self.report)


def one_line(text: str) -> str:
    return " ".join(text.split())


def _header_index(table: list[list[str]]) -> int:
    """The first row that is more than half as full as the fullest near the top."""
    filled = [sum(map(bool, row)) for row in table[:_HEADER_SEARCH_ROWS]]
    return next((index for index, count in enumerate(filled) if count * 2 > max(filled)), 0)
