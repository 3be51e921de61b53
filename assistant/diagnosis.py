"""Why was this not found? Follows one document through each stage, for the member who asks."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from accounts.access import find, require_admin
from accounts.models import Member
from accounts.tenancy import acting_as
from assistant import answering
from assistant.context import PASSAGES
from search import access
from search.models import Document, Status
from search.retrieval.filters import Filters
from search.retrieval.hits import Hit
from search.retrieval.service import retrieve

DEPTH = 100
PAGE = 10


class Stage(NamedTuple):
    name: str
    passed: bool
    finding: str
    advice: str = ""


def diagnose(
    member: Member,
    question: str,
    document_id: UUID,
    filters: Filters | None = None,
    reader_id: UUID | None = None,
) -> list[Stage]:
    """Stages in order, up to the one that lost it. An admin may ask if `reader_id` can read it."""
    with acting_as(member):
        document = find(Document.objects.select_related("live_version"), document_id)
        reader = find(Member, reader_id) if reader_id else member
    if reader != member:
        require_admin(member)
    stages = []
    for stage in _stages(member, reader, question, document, filters or Filters()):
        stages.append(stage._replace(advice="") if stage.passed else stage)
        if not stage.passed:
            break
    unread = document.live_version.report.get("unread_pages") if document.live_version else None
    if unread and not stages[-1].passed:
        finding = f"Its pages {', '.join(map(str, unread[:20]))} could not be read."
        stages.insert(1, Stage("Unread pages", False, finding, "Upload a clearer copy of them."))
    return stages


def _stages(
    member: Member, reader: Member, question: str, document: Document, filters: Filters
) -> Iterator[Stage]:
    yield _reading(document)
    with acting_as(reader):
        may_read = access.documents().filter(id=document.id).exists()
    finding = f"{reader} may{'' if may_read else ' not'} read it."
    yield Stage("Permission", may_read, finding, "Share it, or its collection, with them.")

    def search(narrowed: Filters, limit: int = DEPTH, rerank: bool = False) -> list[Hit]:
        return retrieve(
            member, question, limit=limit, filters=narrowed, rerank=rerank, shown_via=None
        ).hits

    def place(hits: list[Hit]) -> int:
        return next((rank for rank, hit in enumerate(hits, 1) if hit.document == document.id), 0)

    is_eligible = not filters.documents or document.id in filters.documents
    is_eligible = is_eligible and bool(search(filters.only(document.id), 1))
    finding = f"The filters {'let it through' if is_eligible else 'leave it out'}."
    yield Stage("Filters", is_eligible, finding, "Widen the filters or the conversation's scope.")

    hits = search(filters)
    placings = hits[place(hits) - 1].placings if place(hits) else {}
    ranks = ", ".join(f"{name} {placing.rank}" for name, placing in placings.items())
    yield Stage(
        "Lists",
        bool(placings),
        f"Its best passage's rank in each list: {ranks or f'none within the first {DEPTH}'}.",
        "It shares neither words nor meaning with the question. Add people's own words to it.",
    )
    rank = place(search(filters, PAGE)) or max(place(hits), PAGE + 1)
    yield Stage(
        "Fusion",
        rank <= PAGE,
        f"After fusion it is number {rank}. A search shows {PAGE}; an answer reads {PASSAGES}.",
        "Give more weight to the list that ranks it best, or learn the fusion from your questions.",
    )
    reranked = place(search(filters, PAGE, rerank=True))
    yield Stage(
        "Reranker",
        0 < reranked <= PASSAGES,
        f"With the reranker it is {f'number {reranked}' if reranked else 'off the first page'}.",
        "Other passages read as better answers. State the answer plainly, under a fitting heading.",
    )
    done = answering.final(answering.ask(member, answering.Question(question, None, filters, [])))
    is_cited = any(citation.document == document.id for citation in done.citations)
    outcome = (
        "cites it" if is_cited else "cites another document" if done.answered else "is declined"
    )
    yield Stage(
        "Answer",
        is_cited,
        f"The answer {outcome}.",
        "No sentence of it was sure enough to pass the threshold. Write one that gives the answer.",
    )


def _reading(document: Document) -> Stage:
    if document.trashed_at:
        return Stage("Reading", False, "It is in the trash.", "Restore it.")
    if document.live_version is None:
        is_failed = document.status == Status.FAILED
        finding = document.error if is_failed else "It is still waiting to be read."
        return Stage("Reading", False, finding, "Upload a fresh copy." if is_failed else "Wait.")
    return Stage("Reading", True, "Its text has been read.")
