"""Where a passage or a citation is, in words and as an address."""

from dataclasses import dataclass
from urllib.parse import urlencode
from uuid import UUID

from django.urls import reverse

from accounts.models import Workspace
from search.chunking import HEADING_SEPARATOR
from search.retrieval.hits import Hit


@dataclass(frozen=True, kw_only=True)
class Span:
    """A stretch of one document version, whose text[start:end] is exactly `quote`."""

    document: UUID
    version: UUID
    external_id: str | None
    title: str
    heading: str
    page: int | None
    start: int
    end: int
    quote: str


def place(span: Span | Hit) -> str:
    """Within its document."""
    headings = [name for name in span.heading.split(HEADING_SEPARATOR) if name != span.title]
    parts = [HEADING_SEPARATOR.join(headings), f"page {span.page}" if span.page else ""]
    return " · ".join(filter(None, parts))


def whole_place(span: Span | Hit) -> str:
    return HEADING_SEPARATOR.join(filter(None, [span.title or span.external_id, place(span)]))


def address_of(workspace: Workspace, span: Span | Hit) -> str:
    spot = {"version": span.version, "start": span.start, "end": span.end, "page": span.page or ""}
    return f"{reverse('document', args=[workspace.slug, span.document])}?{urlencode(spot)}"
