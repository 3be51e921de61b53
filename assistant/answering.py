"""One turn as typed events, shared by the page, the API, MCP and the terminal."""

import re
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from time import perf_counter
from uuid import UUID

from django.conf import settings
from django.db import OperationalError

from accounts import audit
from accounts.access import find
from accounts.errors import Refused
from accounts.models import Member
from accounts.tenancy import acting_as, release_connection
from assistant import context, history, prompts
from assistant.actions import conversations
from assistant.endpoints import Connection, connection_of
from assistant.events import Citations, Done, Error, Event, Mode, Sources, Text
from assistant.grounding.calibration import calibration_of
from assistant.grounding.checking import Checker
from assistant.grounding.draft import Draft
from assistant.grounding.followups import Exchange, leans_on_history, readings
from assistant.grounding.pieces import is_part_of_table, span_of
from assistant.grounding.quoting import Quoter, Weighing, quotation
from assistant.grounding.writing import Writer
from assistant.llm import EndpointFailure
from assistant.models import Conversation
from search.access import live_index_of
from search.analysis import analyzer_for
from search.inference import (
    ModelUnavailable,
    default_entailment,
    default_reranker,
    load_classifier,
    load_reranker,
)
from search.model_choice import reranker_of, spec_of
from search.retrieval.filters import Filters
from search.retrieval.hits import Hit
from search.retrieval.service import check_query

MAX_QUESTION_LENGTH = 2000
DECLINED = "I could not find this in the documents that you can read."
NEAREST = 3
# A language model can judge a doubtful case, where a quotation would only mislead.
CONFIDENCE_FOR_A_MODEL = -2.5
# What joining a question to the last one finds must also be about the new question.
FOLLOW_UP_COVERAGE = 0.4
_COUNTING = re.compile(r"(?i)\b(?:how many|total|sum of|number of|count|average|wie viele)\b|多少")
_YES_OR_NO = re.compile(r"(?i)\W*(?:yes|no)(?:[,.!]|\W*$)")

Events = Generator[Event]


@dataclass(frozen=True)
class Question:
    """With `history`, the caller keeps the conversation, and Citewell stores nothing of it."""

    text: str
    conversation: UUID | None = None
    scope: Filters | None = None  # The conversation's own, if None.
    history: Sequence[Exchange] | None = None


def ask(member: Member, question: Question) -> Events:
    """Refuses at once. The work is done as the events are taken, and stops if they are closed."""
    check_query(question.text, MAX_QUESTION_LENGTH)
    return _Turn(member, question).events()


def final(events: Iterable[Event]) -> Done:
    *_, last = events
    if isinstance(last, Error):
        raise last.refusal()
    assert isinstance(last, Done)
    return last


class _Turn:
    def __init__(self, member: Member, question: Question) -> None:
        self.started = perf_counter()
        self.member, self.question, self.query = member, question.text, question.text
        self.conversation: Conversation | None = None
        self.index = live_index_of(member)
        with acting_as(member):
            if question.conversation:
                self.conversation = find(Conversation, question.conversation)
                self.history = history.exchanges(self.conversation)
            else:
                self.history = list(question.history or [])
                self.conversation = (
                    Conversation(member=member) if question.history is None else None
                )
        self.scope = question.scope or Filters()
        if self.conversation and question.scope is None:
            self.scope = Filters(self.conversation.collections, self.conversation.documents)
        self._reranker_failed = False
        self.hits: list[Hit] = []
        self.notices: list[str] = []
        self.used: set[UUID] = set()  # Documents that a model was shown.

    def events(self) -> Events:
        try:
            yield from self._answer()
        except ModelUnavailable as error:
            yield Error(f"A model that answering needs is unavailable: {error}", 503)
        except OperationalError:
            yield Error("The database is unavailable. Try again in a moment.", 503)
        except Refused as refusal:
            yield Error(str(refusal), refusal.status)

    def _answer(self) -> Events:
        queries = readings(self.question, self.history)
        yield self._search(queries)
        model = self._model()
        try:
            weighing = self._weigh(queries, self.question)
        except ModelUnavailable:
            self.notices.append("The reranker is unavailable, so the built-in one stood in.")
            self._reranker_failed = True
            weighing = self._weigh(queries, self.question)
        is_lost = weighing.confidence < CONFIDENCE_FOR_A_MODEL
        if model and is_lost and (rewritten := self._rewrite(model)):
            yield self._search({rewritten: 1})
            weighing = self._weigh([rewritten], rewritten)

        if model and weighing.confidence >= CONFIDENCE_FOR_A_MODEL:
            try:
                draft = yield from self._write(model, weighing)
            except EndpointFailure as failure:
                cause = f" {failure}" if self.member.is_admin else ""
                self.notices.append(f"The language model is unavailable, so this is quoted.{cause}")
            else:
                if draft.citations or draft.unsupported:
                    yield from self._finish(Mode.WRITTEN, draft, weighing)
                    return
                if not _YES_OR_NO.match(draft.text):  # For that, a quotation gives the grounds.
                    weighing.pieces = []
        is_sure = weighing.pieces and weighing.confidence >= 0
        draft = quotation(weighing.pieces) if is_sure else Draft(DECLINED)
        yield Text(draft.text, restart=bool(self.used))
        self.used.clear()
        yield from self._finish(Mode.QUOTED if is_sure else Mode.DECLINED, draft, weighing)

    def _search(self, queries: dict[str, float]) -> Sources:
        found = context.gather(self.member, self.index, queries, self.scope)
        self.hits, self.notices = found.hits, found.notices
        self._record(self.hits)
        return Sources(list(map(span_of, self.hits)))

    def _record(self, hits: list[Hit]) -> None:
        with acting_as(self.member):
            audit.record_exposure(self.member, "ask", (hit.version for hit in hits))
        release_connection()

    def _model(self) -> Connection | None:
        model = connection_of(self.member.workspace_id)
        release_connection()
        if model and model.over_budget:
            self.notices.append("This month's budget for the language model is spent.")
            return None
        return model

    def _weigh(self, queries: Iterable[str], question: str) -> Weighing:
        """The first reading that finds an answer, or else the one that came closest."""
        quoter = self._quoter()
        closest = Weighing(self.hits, [])
        for query in queries:
            weighing = quoter.weigh(query, question, self.hits)
            is_on_subject = query == question or weighing.coverage >= FOLLOW_UP_COVERAGE
            if is_on_subject and weighing.confidence > closest.confidence:
                closest, self.query = weighing, query
            if closest.confidence >= 0:
                break
        return closest

    def _quoter(self) -> Quoter:
        """Late interaction only orders passages: its scores cannot say that none answers."""
        spec, analyzer = spec_of(self.index.reranker), analyzer_for(self.index.language)
        if spec.provider == "colbert" or self._reranker_failed:
            spec = default_reranker(self.index.language)
            return Quoter(load_reranker(spec, settings.MODELS_DIR), calibration_of(spec), analyzer)
        return Quoter(reranker_of(self.index), calibration_of(spec), analyzer)

    def _rewrite(self, model: Connection) -> str:
        if not self.history or not leans_on_history(self.question):
            return ""
        completion = model.complete(prompts.rewrite_prompt(self.question, self.history[-3:]))
        self.used.update(*(exchange.documents for exchange in self.history))
        try:
            rewritten = completion.text().partition("\n")[0][:MAX_QUESTION_LENGTH]
        except EndpointFailure:
            return ""
        finally:
            model.charge(completion.usage)
        # A weak model repeats the last question, which would then be answered in this one's place.
        words = analyzer_for(self.index.language).words
        return rewritten if words(rewritten) - words(self.history[-1].query) else ""

    def _write(self, model: Connection, weighing: Weighing) -> Generator[Event, None, Draft]:
        passages = context.widen(self.member, weighing.relevant)
        if added := [hit for hit in passages if hit not in self.hits]:
            self._record(added)
        release_connection()
        prompt = prompts.answer_prompt(self.question, passages, self.history, model.endpoint)
        self.used.update({hit.document for hit in prompt.passages})
        self.used.update(*(exchange.documents for exchange in prompt.history))
        spec = default_entailment(self.index.language)
        entailment = load_classifier(spec, settings.MODELS_DIR) if spec else None
        checker = Checker(prompt.passages, self.index.language, entailment, self.question)

        writer, completion = Writer(checker), model.complete(prompt.messages)
        try:
            with closing(completion.stream()) as pieces:
                for piece in pieces:
                    writer = Writer(checker) if piece.restart else writer
                    yield Text(writer.feed(piece.text), piece.restart)
                    if writer.is_copying:
                        break
        finally:
            model.charge(completion.usage)
        yield Text(writer.finish())
        if writer.is_copying and not writer.draft.citations:
            raise EndpointFailure("The model repeated the passages instead of answering.")
        if completion.cut_short:
            self.notices.append("The answer was cut short at its length limit.")
        if completion.prompt_was_cut:
            self.notices.append("The model read only part of the passages. Lower its context size.")
        return writer.draft

    def _finish(self, mode: Mode, draft: Draft, weighing: Weighing) -> Events:
        best = weighing.passages[:1]
        if _COUNTING.search(self.question) and any(map(is_part_of_table, best)):
            self.notices.append("Only part of this table was read: its rows were not counted.")
        done = Done(
            answered=bool(draft.citations),
            mode=mode,
            answer=draft.text,
            citations=draft.citations,
            unsupported=draft.unsupported,
            nearest=[] if draft.citations else list(map(span_of, weighing.passages[:NEAREST])),
            notice=" ".join(self.notices),
        )
        if self.conversation:
            done = conversations.keep(
                self.member,
                self.conversation,
                conversations.Working(
                    self.question,
                    self.query,
                    self.scope,
                    weighing.passages,
                    self.used,
                    round(1000 * (perf_counter() - self.started)),
                ),
                done,
            )
        yield Citations(done.citations, done.unsupported)
        yield done
