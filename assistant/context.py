"""Gathers the passages that a question is answered from."""

from collections import Counter

from accounts.models import Member
from accounts.tenancy import acting_as
from search.analysis import analyzer_for
from search.models import Index
from search.retrieval.filters import Filters
from search.retrieval.hits import Hit, Results
from search.retrieval.passages import passage_after
from search.retrieval.service import retrieve

PASSAGES = 6
NEAR_DUPLICATE = 0.9  # The share of their words that two passages have in common.
SHORT_PASSAGE = 200


def gather(member: Member, index: Index, readings: dict[str, float], scope: Filters) -> Results:
    """The best passages for all readings of the question."""
    hits: dict[int, Hit] = {}
    votes: Counter[int] = Counter()
    notices = []
    for reading, weight in readings.items():
        found = retrieve(
            member, reading, limit=2 * PASSAGES, filters=scope, index=index, shown_via=None
        )
        notices = found.notices
        for rank, hit in enumerate(found.hits, 1):
            hits.setdefault(hit.chunk, hit)
            votes[hit.chunk] += weight / (rank + 1)  # type: ignore[assignment]
    return Results(_distinct([hits[chunk] for chunk, _ in votes.most_common()], index), notices)


def widen(member: Member, passages: list[Hit]) -> list[Hit]:
    """A best passage that is very short, or breaks off at a colon, brings the next one along."""
    best = passages[0]
    if len(best.text) >= SHORT_PASSAGE and not best.text.endswith((":", "：")):
        return passages
    with acting_as(member):
        following = passage_after(best)
    if following is None or any(hit.chunk == following.chunk for hit in passages):
        return passages
    return [best, following, *passages[1:]]


def _distinct(hits: list[Hit], index: Index) -> list[Hit]:
    """Passages that differ in a figure are never duplicates: that may be the whole point."""
    kept: list[tuple[Hit, set[str]]] = []
    for hit in hits:
        words = analyzer_for(index.language).words(f"{hit.title} {hit.text}")
        if not any(_are_alike(words, other) for _, other in kept):
            kept.append((hit, words))
        if len(kept) == PASSAGES:
            break
    return [hit for hit, _ in kept]


def _are_alike(one: set[str], other: set[str]) -> bool:
    shared = len(one & other) >= NEAR_DUPLICATE * len(one | other)
    return shared and not any(word[0].isdigit() for word in one ^ other)
