"""A conversation as its owner may see it now. All of this runs in their transaction."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from accounts import audit
from accounts.models import Member
from assistant.events import Citation, Mode
from assistant.grounding.followups import Exchange
from assistant.grounding.pieces import span_of
from assistant.models import Answer, Conversation, Turn
from search import access
from search.retrieval.passages import passages_with_ids
from search.retrieval.places import Span

SHOWN_TURNS = 200
REMEMBERED_TURNS = 6


@dataclass
class PastTurn:
    """`answer` is None when the turn declined, or when its answer is withheld."""

    turn: Turn
    answer: Answer | None
    citations: list[Citation]
    outdated: bool  # A cited document has a newer version.
    sources: list[Span] = field(default_factory=list)

    @property
    def withheld(self) -> bool:
        return self.answer is None and self.turn.mode != Mode.DECLINED


def show(member: Member, conversation: Conversation, only: UUID | None = None) -> list[PastTurn]:
    turns = _last(conversation.turns.filter(**{"id": only} if only else {}), SHOWN_TURNS)
    hits = passages_with_ids([chunk for past in turns for chunk in past.turn.found])
    for past in turns:
        past.sources = [span_of(hits[chunk]) for chunk in past.turn.found if chunk in hits]
    shown = (span.version for past in turns for span in [*past.sources, *past.citations])
    audit.record_exposure(member, "history", shown)
    return turns


def exchanges(conversation: Conversation) -> list[Exchange]:
    """What a new question may build on. Declined and withheld turns are not part of it."""
    return [
        Exchange(
            past.turn.question,
            "" if past.outdated else past.answer.text,
            past.answer.query,
            frozenset(past.answer.documents),
        )
        for past in _last(conversation.turns.all(), REMEMBERED_TURNS)
        if past.answer and past.citations
    ]


def _last(among: QuerySet[Turn], count: int) -> list[PastTurn]:
    turns = list(among.order_by("-created_at")[:count])[::-1]
    answers = {answer.turn_id: answer for answer in Answer.objects.filter(turn__in=turns)}
    used = access.documents().filter(id__in={id for a in answers.values() for id in a.documents})
    live = set(used.values_list("live_version", flat=True))
    past = []
    for turn in turns:
        answer = answers.get(turn.id)
        citations = [_citation(fields) for fields in answer.citations] if answer else []
        past.append(
            PastTurn(turn, answer, citations, any(c.version not in live for c in citations))
        )
    return past


def _citation(fields: dict[str, Any]) -> Citation:
    ids: dict[str, Any] = {name: UUID(fields[name]) for name in ("document", "version")}
    return Citation(**fields | ids)
