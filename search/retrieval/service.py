"""From a member's words to passages that they may read."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Literal
from uuid import UUID

from accounts import audit
from accounts.database import execute
from accounts.errors import Refused, Unavailable
from accounts.models import Member
from accounts.tenancy import acting_as
from search.access import live_index
from search.analysis import analyzer_for
from search.inference import ModelUnavailable
from search.model_choice import embedder_of, reranker_of
from search.models import Index
from search.retrieval import query as queries
from search.retrieval import reranking
from search.retrieval.filters import Filters
from search.retrieval.hits import Hit, Results
from search.retrieval.lists import search_lists
from search.retrieval.ranking import Ranking

Mode = Literal["hybrid", "keyword", "ts_rank", "vector"]
_PASSAGES_PER_DOCUMENT = 4


def retrieve(
    member: Member,
    text: str,
    *,
    limit: int = 10,
    mode: Mode = "hybrid",
    filters: Filters | None = None,
    rerank: bool = False,
    by_document: bool = False,
    index: Index | None = None,
    ranking: Ranking | None = None,
    shown_via: str | None = "search",
) -> Results:
    """A caller that shows only some hits passes `shown_via=None`, and records those itself."""
    check_query(text)
    if index is None:
        with acting_as(member):
            index = live_index()
    ranking = ranking or Ranking(**index.ranking)
    results = Results([])
    query = queries.parse(text, analyzer_for(index.language))
    weights = _weights(mode, query, ranking)

    vector = None
    if "vector" in weights:
        try:
            with _timed(results, "embedding"):
                vector = embedder_of(index).embed_query(text)
        except ModelUnavailable as error:
            if mode == "vector":
                raise Unavailable(f"The embedding model is unavailable: {error}") from error
            results.notices.append(f"Searched by keyword only. The embedding model failed: {error}")
            del weights["vector"]
            weights.setdefault("keyword", 1)

    wanted = max(
        limit * _PASSAGES_PER_DOCUMENT if by_document else limit, ranking.rerank_depth * rerank
    )
    with _timed(results, "sql"), acting_as(member):
        hits = search_lists(index, query, vector, weights, ranking, filters or Filters(), wanted)
        if mode != "hybrid":
            for hit in hits:
                hit.score = hit.placings[mode].score
        if not rerank:
            results.hits = _page(member, hits, limit, by_document, shown_via)
            return results
    try:
        with _timed(results, "reranking"):
            hits = reranking.rerank(reranker_of(index), text, hits, ranking)
    except ModelUnavailable as error:
        results.notices.append(f"The results are not reranked. The reranker failed: {error}")
    with acting_as(member):
        results.hits = _page(member, hits, limit, by_document, shown_via)
    return results


def check_query(text: str, longest: int = queries.MAX_QUERY_LENGTH) -> None:
    if not text.strip():
        raise Refused("There is nothing to look for: the text is empty.")
    if len(text) > longest:
        raise Refused(f"The text is longer than the limit of {longest:,} characters.")
    if "\0" in text:
        raise Refused("The text cannot hold a NUL character.")


def _weights(mode: Mode, query: queries.Query, ranking: Ranking) -> dict[str, float]:
    if mode != "hybrid":
        return {mode: 1}
    weights = {
        "keyword": 1 - ranking.alpha,
        "ts_rank": ranking.ts_rank_weight,
        "exact": ranking.exact_weight if query.exact else 0,
        "vector": ranking.alpha,
    }
    return {name: weight for name, weight in weights.items() if weight}


def _page(
    member: Member, hits: list[Hit], limit: int, by_document: bool, via: str | None
) -> list[Hit]:
    if by_document:
        best: dict[UUID, Hit] = {}
        for hit in hits:
            if best.setdefault(hit.document, hit) is not hit:
                best[hit.document].more.append(hit)
        hits = list(best.values())
    if via:
        # A search does not wait for the disk: only a crash of Postgres right now loses its row.
        execute("SELECT set_config('synchronous_commit', 'off', true)")
        audit.record_exposure(member, via, (hit.version for hit in hits[:limit]))
    return hits[:limit]


@contextmanager
def _timed(results: Results, stage: str) -> Iterator[None]:
    started = perf_counter()
    yield
    results.milliseconds[stage] = round(1000 * (perf_counter() - started), 2)
