"""What reading a document yields: its text, and where each block of it lies."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal, NamedTuple

Kind = Literal["heading", "paragraph", "item", "header_row", "row", "code"]


class UnreadableFile(Exception):
    """The file cannot be read. The message says why, and what to do about it."""


class Block(NamedTuple):
    """A span of the text. `page` is a page, slide or sheet; `level` is a heading's depth."""

    kind: Kind
    start: int
    end: int
    page: int | None = None
    level: int = 0


def new_report() -> dict[str, Any]:
    """Counts of pages and of pages read, the numbers of the OCR and unread ones, and remarks."""
    return {"pages": None, "pages_read": None, "ocr_pages": [], "unread_pages": [], "notes": []}


@dataclass
class Extraction:
    """The blocks are in order, and hold all of the text but the white space between them."""

    title: str
    text: str
    blocks: list[Block]
    report: dict[str, Any] = field(default_factory=new_report)

    def __post_init__(self) -> None:
        # Blocks come back from JSON as plain lists.
        self.blocks = [Block._make(block) for block in self.blocks]

    def pages(self) -> list[tuple[int | None, str]]:
        """The text of each page that has any."""
        runs = (list(run) for _, run in groupby(self.blocks, key=lambda block: block.page))
        return [(run[0].page, self.text[run[0].start : run[-1].end]) for run in runs]
