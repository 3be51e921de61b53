from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from accounts.access import find, require_admin
from accounts.errors import Refused
from accounts.tenancy import acting_as
from accounts.views.base import MemberPage
from accounts.views.fields import IdsField
from assistant import answering, history, samples, streams
from assistant.actions import conversations
from assistant.events import Done, Error, Event, Sources, Text
from assistant.models import Conversation, Feedback
from assistant.rendering import render_answer
from assistant.views.turns import ShownTurn
from search import access, browsing
from search.retrieval.filters import Filters

LISTED_CONVERSATIONS = 100
LISTED_COLLECTIONS = 200


class Scope(forms.Form):
    collections = IdsField(required=False)
    documents = IdsField(required=False)


class Title(forms.Form):
    title = forms.CharField(max_length=200)


class Opinion(forms.Form):
    feedback = forms.ChoiceField(choices=Feedback, required=False)
    reason = forms.CharField(max_length=1000, required=False)


class _Asking(MemberPage):
    in_transaction = False
    _so_far = ""

    def get(self, request: HttpRequest, id: UUID | None = None) -> HttpResponse:
        with acting_as(self.member):
            conversation = find(Conversation, id) if id else None
            scope = vars(conversation) if conversation else self.asked(Scope)
            turns = history.show(self.member, conversation) if conversation else []
            collections = list(browsing.collections()[:LISTED_COLLECTIONS])
            collections += browsing.collections().filter(
                id__in=set(scope["collections"]) - {each.id for each in collections}
            )
            return self.render(
                "assistant/ask.html",
                turns=[ShownTurn(past, self.member.workspace) for past in turns],
                collections=collections,
                scoped=[each for each in collections if each.id in scope["collections"]],
                documents=access.documents().filter(id__in=scope["documents"]),
                has_documents=bool(conversation) or access.documents().exists(),
                suggestions=samples.QUESTIONS * any(c.name == samples.NAME for c in collections),
                longest_question=answering.MAX_QUESTION_LENGTH,
                **self._listing(conversation),
            )

    def do_ask(self, id: UUID | None = None) -> HttpResponseBase:
        words = self.request.POST.get("question", "").strip()
        question = answering.Question(words, id, Filters(**self.cleaned(Scope)))
        if self.request.headers.get("Accept") != "text/event-stream":
            done = answering.final(answering.ask(self.member, question))
            return redirect(self.url("conversation", done.conversation))
        try:
            events = answering.ask(self.member, question)
        except Refused as refusal:
            events = (event for event in [Error(str(refusal), refusal.status)])
        return streams.event_stream(events, self._encode)

    def _encode(self, event: Event) -> Iterator[bytes]:
        match event:
            case Sources(sources):
                html = self._html("assistant/sources.html", sources=sources[: answering.NEAREST])
                yield streams.message({"html": html}, "sources")
            case Text(text, restart) if text or restart:
                self._so_far = text if restart else self._so_far + text
                yield streams.message({"html": render_answer(self._so_far)}, "text")
            case Done():
                yield streams.message(self._finished(event), "done")
            case Error(detail):
                yield streams.message({"detail": detail}, "error")

    def _finished(self, done: Done) -> dict[str, str]:
        with acting_as(self.member):
            assert done.conversation
            conversation = find(Conversation, done.conversation)
            [past] = history.show(self.member, conversation, only=done.turn)
            shown = ShownTurn(past, self.member.workspace)
            return {
                "html": self._html("assistant/turn.html", shown=shown),
                "url": self.url("conversation", conversation.id),
                "conversations": self._html("assistant/list.html", **self._listing(conversation)),
            }

    def _listing(self, conversation: Conversation | None) -> dict[str, Any]:
        own = Conversation.objects.filter(member=self.member).order_by("-updated_at")
        return {"conversation": conversation, "conversations": own[:LISTED_CONVERSATIONS]}

    def _html(self, template: str, **context: Any) -> str:
        return self.render(template, **context).content.decode()


class NewConversation(_Asking):
    def do_sample(self) -> None:
        require_admin(self.member)
        samples.load(self.member)


class OldConversation(_Asking):
    def do_rename(self, id: UUID) -> None:
        conversations.rename(self.member, id, **self.cleaned(Title))

    def do_delete(self, id: UUID) -> HttpResponse:
        conversations.delete(self.member, id)
        return redirect(self.url("ask"))


class Rating(MemberPage):
    def do_rate(self, id: UUID) -> HttpResponse:
        turn = conversations.give_feedback(self.member, id, **self.cleaned(Opinion))
        return self.render("assistant/rating.html", turn=turn)
