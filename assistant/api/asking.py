from typing import Any
from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import find
from accounts.api.base import MemberView
from accounts.api.listing import lists
from accounts.models import Scope
from assistant import answering, history, streams
from assistant.actions import conversations
from assistant.events import Mode
from assistant.models import Conversation, Feedback
from search.api.search import Place, ScopeBody
from search.retrieval.filters import Filters


class Question(serializers.Serializer[Any]):
    question = serializers.CharField(max_length=answering.MAX_QUESTION_LENGTH)
    conversation = serializers.UUIDField(required=False, allow_null=True)
    scope = ScopeBody(required=False, help_text="Where to look. A conversation keeps its last one.")
    stream = serializers.BooleanField(default=False)


class Span(Place):
    quote = serializers.CharField()


class Citation(Span):
    number = serializers.IntegerField()


class Said(serializers.Serializer[Any]):
    turn = serializers.UUIDField()
    answered = serializers.BooleanField()
    mode = serializers.ChoiceField([mode.value for mode in Mode])
    answer = serializers.CharField(allow_blank=True, help_text="Markdown, with no link or image.")
    citations = Citation(many=True)
    unsupported = serializers.ListField(child=serializers.CharField())
    notice = serializers.CharField(allow_blank=True)


class Reply(Said):
    conversation = serializers.UUIDField()
    nearest = Span(many=True, help_text="The closest passages, when nothing answered.")


class Message(Said):
    question = serializers.CharField()
    withheld = serializers.BooleanField(help_text="A source is deleted or no longer shared.")
    outdated = serializers.BooleanField(help_text="A source has a newer version.")
    feedback = serializers.CharField(allow_blank=True)


class Titled(serializers.Serializer[Any]):
    id = serializers.UUIDField(read_only=True)
    title = serializers.CharField(max_length=200)
    updated_at = serializers.DateTimeField(read_only=True)


class Transcript(Titled):
    messages = Message(many=True)


class Opinion(serializers.Serializer[Any]):
    feedback = serializers.ChoiceField(Feedback.choices, allow_blank=True)
    reason = serializers.CharField(max_length=1000, allow_blank=True, required=False)


class Reading(MemberView):
    write_scope = Scope.READ


class Ask(Reading):
    in_transaction = False

    @extend_schema(
        request=Question,
        responses={(200, "application/json"): Reply, (200, "text/event-stream"): dict},
    )
    def post(self, request: Request) -> HttpResponseBase:
        """With `stream`, the events `sources`, `text`, `citations` and `done`, or `error`."""
        asked = self.validated(Question)
        scope = Filters(**asked["scope"]) if "scope" in asked else None
        events = answering.ask(
            self.member, answering.Question(asked["question"], asked.get("conversation"), scope)
        )
        if asked["stream"] or request.headers.get("Accept") == "text/event-stream":
            return streams.event_stream(
                events, lambda event: [streams.message(event, type(event).__name__.lower())]
            )
        return Response(answering.final(events))


class Conversations(Reading):
    @lists(Titled)
    def get(self, request: Request) -> Response:
        own = Conversation.objects.filter(member=self.member)
        return self.listed(own.order_by("-updated_at"), Titled)


class OneConversation(Reading):
    @extend_schema(responses=Transcript)
    def get(self, request: Request, id: UUID) -> Response:
        conversation = find(Conversation, id)
        messages = [_message(past) for past in history.show(self.member, conversation)]
        return Response({**Titled(conversation).data, "messages": messages})

    @extend_schema(request=Titled, responses=Titled)
    def put(self, request: Request, id: UUID) -> Response:
        return Response(
            Titled(conversations.rename(self.member, id, **self.validated(Titled))).data
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        conversations.delete(self.member, id)
        return Response(status=204)


class TurnFeedback(Reading):
    @extend_schema(request=Opinion, responses={204: None})
    def put(self, request: Request, id: UUID) -> Response:
        conversations.give_feedback(self.member, id, **self.validated(Opinion))
        return Response(status=204)


def _message(past: history.PastTurn) -> dict[str, Any]:
    turn, answer = past.turn, past.answer
    return {
        "turn": turn.id,
        "question": turn.question,
        "answered": bool(past.citations),
        "mode": turn.mode,
        "answer": answer.text if answer else "" if past.withheld else answering.DECLINED,
        "citations": past.citations,
        "unsupported": answer.unsupported if answer else [],
        "notice": turn.notice,
        "withheld": past.withheld,
        "outdated": past.outdated,
        "feedback": turn.feedback,
    }
