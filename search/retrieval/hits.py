"""What a search returns."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID


class Placing(NamedTuple):
    """Where one ranked list put a passage."""

    rank: int
    score: float


@dataclass(slots=True, kw_only=True)
class Hit:
    """A passage. `text` is exactly `[start:end]` of its version's text."""

    document: UUID
    version: UUID
    external_id: str | None
    title: str
    heading: str
    table_header: str
    page: int | None
    start: int
    end: int
    text: str
    score: float
    collection: UUID | None = None
    file_type: str = ""
    updated_at: datetime | None = None
    placings: dict[str, Placing] = field(default_factory=dict)
    more: list["Hit"] = field(default_factory=list)  # From the same document, when grouped.

    @property
    def shown_text(self) -> str:
        """The text under its table's header row, without which continued rows mean nothing."""
        return f"{self.table_header}\n{self.text}" if self.table_header else self.text


@dataclass(slots=True)
class Results:
    hits: list[Hit]
    notices: list[str] = field(default_factory=list)
    milliseconds: dict[str, float] = field(default_factory=dict)
