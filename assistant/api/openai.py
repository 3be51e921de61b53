"""A workspace as a chat model, for any OpenAI client."""

import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from uuid import uuid4

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import MemberView
from accounts.errors import NotFound, Refused
from accounts.models import Scope
from assistant import answering, streams
from assistant.events import Done, Error, Event, Text
from assistant.grounding.followups import Exchange
from assistant.history import REMEMBERED_TURNS
from assistant.markdown import inert, plain

MODEL = "citewell"
_SOURCES = "\n\nSources:\n"


class Content(serializers.Field[Any, Any, Any, Any]):
    """A string, or parts of which the text ones count."""

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, list) and all(isinstance(part, dict) for part in data):
            data = "\n".join(str(part.get("text", "")) for part in data)
        return str(serializers.CharField(allow_blank=True).run_validation(data))


class Message(serializers.Serializer[Any]):
    role = serializers.CharField()
    content = Content(allow_null=True, default="")


class Chat(serializers.Serializer[Any]):
    model = serializers.CharField()
    messages = serializers.ListField(child=Message(), min_length=1, max_length=2000)
    stream = serializers.BooleanField(default=False, allow_null=True)


class OpenAIView(MemberView):
    write_scope = Scope.READ
    in_transaction = False
    schema = None

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        response.data |= _error(response.data["detail"])
        return response


class Models(OpenAIView):
    def get(self, request: Request) -> Response:
        model = {"id": MODEL, "object": "model", "created": 0, "owned_by": MODEL}
        return Response({"object": "list", "data": [model]})


class ChatCompletions(OpenAIView):
    _has_begun = False

    def post(self, request: Request) -> HttpResponseBase:
        chat = self.validated(Chat)
        if chat["model"] != MODEL:
            raise NotFound(f"model. Use {MODEL}")
        self._head = {"id": f"chatcmpl-{uuid4().hex}", "created": int(time.time()), "model": MODEL}
        events = answering.ask(self.member, _question(chat["messages"]))
        if chat["stream"]:
            return streams.event_stream(events, self._encode)
        done = answering.final(events)
        message = {"role": "assistant", "content": done.answer + _footer(done)}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return Response(
            self._head | {"object": "chat.completion", "choices": [choice]} | _extra(done)
        )

    def _encode(self, event: Event) -> Iterator[bytes]:
        if isinstance(event, Text) and event.text:
            # This protocol cannot take text back, so what replaces it follows a rule.
            gap = "\n\n---\n\n" if event.restart and self._has_begun else ""
            self._has_begun = True
            yield self._chunk({"role": "assistant", "content": gap + event.text})
        elif isinstance(event, Done):
            yield self._chunk({"content": _footer(event)})
            yield self._chunk({}, "stop", **_extra(event))
            yield b"data: [DONE]\n\n"
        elif isinstance(event, Error):
            yield streams.message(_error(event.detail))

    def _chunk(self, delta: dict[str, str], finish: str | None = None, **extra: Any) -> bytes:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        chunk = {"object": "chat.completion.chunk", "choices": [choice]}
        return streams.message(self._head | chunk | extra)


def _question(messages: list[dict[str, Any]]) -> answering.Question:
    """System messages are left out: Citewell's own rules hold."""
    said = [(m["role"], m["content"] or "") for m in messages if m["role"] in ("user", "assistant")]
    if not said or said[-1][0] != "user":
        raise Refused("The last message must be the user's question.")
    history = [
        Exchange(question, answer.partition(_SOURCES)[0], question)
        for (first, question), (second, answer) in pairwise(said)
        if (first, second) == ("user", "assistant") and not answer.startswith(answering.DECLINED)
    ]
    return answering.Question(said[-1][1], history=history[-REMEMBERED_TURNS:])


def _footer(done: Done) -> str:
    """Most clients show only the text, so it carries the sources and the warnings."""
    lines = [
        f"- [{each.number}] {inert(plain(each.title or each.external_id or 'Untitled'))}"
        + (f", page {each.page}" if each.page else "")
        for each in done.citations
    ]
    warnings = [f"No source supports: {sentence}" for sentence in done.unsupported]
    notes = "".join(f"\n\n{note}" for note in [*warnings, inert(done.notice)] if note)
    return (_SOURCES + "\n".join(lines) if lines else "") + notes


def _extra(done: Done) -> dict[str, Any]:
    return {"citations": done.citations, "unsupported": done.unsupported, "answered": done.answered}


def _error(detail: str) -> dict[str, Any]:
    return {"error": {"message": detail, "type": "invalid_request_error"}}
