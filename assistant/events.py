"""What one turn tells its listener: the page, the API's event stream, MCP or the terminal.

A turn is `Sources`, any number of `Text`, `Citations`, then `Done`. `Error` ends it early.
"""

from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from accounts.errors import Refused
from search.retrieval.places import Span


class Mode(StrEnum):
    """How an answer came about."""

    WRITTEN = "written"
    QUOTED = "quoted"
    DECLINED = "declined"


@dataclass(frozen=True, kw_only=True)
class Citation(Span):
    """The span that the marker [number] in an answer stands for."""

    number: int


@dataclass(frozen=True)
class Sources:
    """What search found, before any model has looked at it. A second set replaces the first."""

    sources: list[Span]


@dataclass(frozen=True)
class Text:
    """More of the answer, as inert Markdown. Joined, a turn's pieces equal `Done.answer`.

    An empty piece is a heartbeat. `restart` voids the earlier pieces: some models reveal only
    afterwards that they were thinking aloud.
    """

    text: str
    restart: bool = False


@dataclass(frozen=True)
class Citations:
    """What the markers stand for, and the sentences that no passage supports."""

    citations: list[Citation]
    unsupported: list[str]


@dataclass(frozen=True, kw_only=True)
class Done:
    """The whole reply. `nearest` holds the closest passages when `answered` is false."""

    conversation: UUID | None = None
    turn: UUID | None = None
    answered: bool
    mode: Mode
    answer: str
    citations: list[Citation]
    unsupported: list[str]
    nearest: list[Span]
    notice: str


@dataclass(frozen=True)
class Error:
    detail: str
    status: int

    def refusal(self) -> Refused:
        refusal = Refused(self.detail)
        refusal.status = self.status
        return refusal


Event = Sources | Text | Citations | Done | Error
