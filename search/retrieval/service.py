"""From a member's words to passages that they may read."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, Literal
from uuid import UUID

from accounts import audit
from accounts.errors import Refused, Unavailable
from accounts.models import Member
from accounts.tenancy import acting_as
from search import expansions
from search.access import live_index_of
from search.analysis import analyzer_for
from search.inference import ModelUnavailable
from search.model_choice import embedder_of, expander_of
from search.models import Index
from search.retrieval import query as queries
from search.retrieval import reranking
from search.retrieval.filters import Filters
from search.retrieval.hits import Hit, Results
from search.retrieval.lists import search_lists, vector_parameters
from search.retrieval.ranking import Ranking, ranking_for

Mode = Literal["hybrid", "keyword", "ts_rank", "vector", "sparse"]
_PASSAGES_PER_DOCUMENT = 4
_UNDECODED = re.compile("[\ud800-\udfff]")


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
    index = index or live_index_of(member)
    results = Results([])
    query = queries.parse(text, analyzer_for(index.language))
    ranking = ranking or ranking_for(index, query.kind)
    weights = _weights(mode, query, ranking, index)
    encoded = _encode(text, mode, index, weights, results)

    wanted = max(
        limit * _PASSAGES_PER_DOCUMENT if by_document else limit, ranking.rerank_depth * rerank
    )
    with _timed(results, "sql"), acting_as(member):
        hits = search_lists(index, query, encoded, weights, ranking, filters or Filters(), wanted)
        if mode != "hybrid":
            for hit in hits:
                hit.score = hit.placings[mode].score
        if not rerank:
            results.hits = _page(member, hits, limit, by_document, shown_via)
            return results
    try:
        with _timed(results, "reranking"):
            hits = reranking.rerank(index, text, hits, ranking)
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
    if _UNDECODED.search(text):
        raise Refused("The text is not valid UTF-8.")
    if "\0" in text:
        raise Refused("The text cannot hold a NUL character.")


def _weights(mode: Mode, query: queries.Query, ranking: Ranking, index: Index) -> dict[str, float]:
    if mode == "sparse" and not index.sparse:
        raise Refused("This workspace's index has no learned sparse model.")
    if mode != "hybrid":
        return {mode: 1}
    applies = {"exact": query.exact, "sparse": index.sparse}
    return {name: weight for name, weight in ranking.weights().items() if applies.get(name, True)}


def _encode(
    text: str, mode: Mode, index: Index, weights: dict[str, float], results: Results
) -> dict[str, Any]:
    """The parameters that models supply. A list whose model fails is taken out of `weights`."""
    encoders: dict[str, Callable[[], dict[str, Any]]] = {
        "vector": lambda: vector_parameters(index, embedder_of(index).embed_query(text)),
        "sparse": lambda: expansions.as_parameters(expander_of(index).expand_query(text)),
    }
    encoded: dict[str, Any] = {}
    for name in encoders.keys() & weights.keys():
        try:
            with _timed(results, f"{name} model"):
                encoded |= encoders[name]()
        except ModelUnavailable as error:
            if name == mode:
                raise Unavailable(f"The {name} model is unavailable: {error}") from error
            results.notices.append(f"Searched without the {name} list. Its model failed: {error}")
            del weights[name]
            weights.setdefault("keyword", 1)
    return encoded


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
        audit.record_exposure(member, via, (hit.version for hit in hits[:limit]), wait=False)
    return hits[:limit]


@contextmanager
def _timed(results: Results, stage: str) -> Iterator[None]:
    started = perf_counter()
    yield
    results.milliseconds[stage] = round(1000 * (perf_counter() - started), 2)
