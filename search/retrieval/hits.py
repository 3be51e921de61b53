"""What a search returns."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

# A hit's fields up to its score, from a chunk `c` and its document `d`.
COLUMNS = """c.id, c.document_id, c.version_id, c.heading, c.table_header, c.page, c.start, c."end",
    c.text, d.external_id, d.title, d.collection_id, d.file_type, d.updated_at"""


class Placing(NamedTuple):
    """Where one ranked list put a passage."""

    rank: int
    score: float


@dataclass(slots=True)
class Hit:
    """A passage. `text` is exactly `[start:end]` of its version's text."""

    chunk: int  # Never shown: the gaps between ids would count hidden chunks.
    document: UUID
    version: UUID
    heading: str
    table_header: str
    page: int | None
    start: int
    end: int
    text: str
    external_id: str | None
    title: str
    collection: UUID
    file_type: str
    updated_at: datetime
    score: float
    placings: dict[str, Placing] = field(default_factory=dict)
    more: list[Hit] = field(default_factory=list)  # From the same document, when grouped.

    @property
    def shown_text(self) -> str:
        """The text under its table's header row, without which continued rows mean nothing."""
        return f"{self.table_header}\n{self.text}" if self.table_header else self.text


@dataclass(slots=True)
class Results:
    hits: list[Hit]
    notices: list[str] = field(default_factory=list)
    milliseconds: dict[str, float] = field(default_factory=dict)
