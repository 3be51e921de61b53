"""What an MCP client can do, under its key's permissions."""

from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

from rest_framework import serializers

from accounts import audit
from accounts.access import find
from accounts.models import Member
from accounts.tenancy import acting_as
from assistant import answering
from assistant.grounding.pieces import span_of
from search import access
from search.retrieval.service import retrieve

FETCHED_CHARACTERS = 40_000
_TYPES: dict[type, str] = {serializers.IntegerField: "integer"}


class Searching(serializers.Serializer[Any]):
    query = serializers.CharField(help_text="Words, a question or an identifier.")
    limit = serializers.IntegerField(min_value=1, max_value=50, default=10, help_text="Up to 50.")


class Fetching(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="A document's id, from a search.")
    start = serializers.IntegerField(min_value=0, default=0, help_text="The first character.")


class Asking(serializers.Serializer[Any]):
    question = serializers.CharField(help_text="A question that stands on its own.")


def search(member: Member, query: str, limit: int) -> dict[str, Any]:
    """Find passages in the organisation's documents, by keyword and by meaning."""
    hits = retrieve(member, query, limit=limit, shown_via="mcp").hits
    results = [vars(span_of(hit)) | {"id": hit.document, "text": hit.shown_text} for hit in hits]
    return {"results": [{k: v for k, v in each.items() if k != "quote"} for each in results]}


def fetch(member: Member, id: UUID, start: int) -> dict[str, Any]:
    """Read a document's text. If `next` is set, call again with it as `start`."""
    with acting_as(member):
        document = find(access.documents(), id)
        text = access.live_text(document).text
        audit.record_exposure(member, "mcp", filter(None, [document.live_version_id]))
    end = start + FETCHED_CHARACTERS
    following = end if end < len(text) else None
    return {"id": id, "title": document.title, "text": text[start:end], "next": following}


def ask(member: Member, question: str) -> dict[str, Any]:
    """Get a short answer, each sentence tied to a verbatim quote, or a refusal."""
    return vars(answering.final(answering.ask(member, answering.Question(question, history=[]))))


class Tool(NamedTuple):
    run: Callable[..., dict[str, Any]]
    arguments: type[serializers.Serializer[Any]]

    def description(self) -> dict[str, Any]:
        fields = self.arguments().fields
        properties = {
            name: {"type": _TYPES.get(type(field), "string"), "description": field.help_text}
            for name, field in fields.items()
        }
        required = [name for name, field in fields.items() if field.required]
        return {
            "name": self.run.__name__,
            "description": self.run.__doc__,
            "inputSchema": {"type": "object", "properties": properties, "required": required},
            "annotations": {"readOnlyHint": True, "openWorldHint": False},
        }


TOOLS = {
    "search": Tool(search, Searching),
    "fetch": Tool(fetch, Fetching),
    "ask": Tool(ask, Asking),
}
