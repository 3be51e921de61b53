from dataclasses import asdict, replace
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone
from django.utils.text import Truncator

from accounts.access import find
from accounts.errors import Conflict
from accounts.models import Member, Workspace
from accounts.tenancy import acting_as, as_worker
from assistant.events import Done, Mode
from assistant.models import Answer, Conversation, Turn
from search import access
from search.retrieval.filters import Filters
from search.retrieval.hits import Hit


class Working(NamedTuple):
    """How an answer was arrived at."""

    question: str
    query: str
    scope: Filters
    found: list[Hit]
    shown_to_model: set[UUID]
    milliseconds: int


def keep(member: Member, conversation: Conversation, working: Working, done: Done) -> Done:
    documents = working.shown_to_model | {citation.document for citation in done.citations}
    with acting_as(member):
        if access.documents().filter(id__in=documents).count() < len(documents):
            raise Conflict("A source was withdrawn while this was being answered. Ask again.")
        if conversation.title:
            conversation = find(Conversation, conversation.id)
        else:
            conversation.title = Truncator(" ".join(working.question.split())).chars(80)[:200]
        conversation.collections = list(working.scope.collections)
        conversation.documents = list(working.scope.documents)
        conversation.updated_at = timezone.now()
        conversation.save()
        turn = Turn.objects.create(
            conversation=conversation,
            question=working.question,
            mode=done.mode,
            answered=done.answered,
            notice=done.notice,
            found=[hit.chunk for hit in working.found],
            milliseconds=working.milliseconds,
        )
        if done.mode != Mode.DECLINED:
            Answer.objects.create(
                turn=turn,
                documents=list(documents),
                query=working.query,
                text=done.answer,
                citations=list(map(asdict, done.citations)),
                unsupported=done.unsupported,
            )
    return replace(done, conversation=conversation.id, turn=turn.id)


def rename(member: Member, conversation_id: UUID, title: str) -> Conversation:
    with acting_as(member):
        conversation = find(Conversation, conversation_id)
        conversation.title = title
        conversation.save(update_fields=["title"])
    return conversation


def delete(member: Member, conversation_id: UUID) -> None:
    with acting_as(member):
        find(Conversation, conversation_id).delete()


def give_feedback(member: Member, turn_id: UUID, feedback: str, reason: str = "") -> Turn:
    with acting_as(member):
        turn = find(Turn, turn_id)
        turn.feedback, turn.feedback_reason = feedback, reason
        turn.save(update_fields=["feedback", "feedback_reason"])
    return turn


def expire(workspace: UUID) -> None:
    with as_worker(workspace):
        if days := Workspace.objects.get().conversation_days:
            Conversation.objects.filter(updated_at__lt=timezone.now() - timedelta(days)).delete()
