"""A cross-encoder's opinion of the first hits, blended in: on its own it ranks searches worse."""

from search.analysis import analyzer_for
from search.chunking import searchable_text
from search.model_choice import reranker_of
from search.models import Index
from search.retrieval.hits import Hit, Placing
from search.retrieval.ranking import Ranking
from search.retrieval.snippets import snippet

EXCERPT_LENGTH = 300


def rerank(index: Index, query: str, hits: list[Hit], ranking: Ranking) -> list[Hit]:
    head, tail = hits[: ranking.rerank_depth], hits[ranking.rerank_depth :]
    if len(head) < 2:
        return hits
    opinions = reranker_of(index).score(query, [_reading(index, query, hit) for hit in head])
    ranks = sorted(opinions, reverse=True)
    lowest, spread = head[-1].score, (head[0].score - head[-1].score) or 1
    for hit, opinion in zip(head, opinions, strict=True):
        hit.placings["reranker"] = Placing(ranks.index(opinion) + 1, opinion)
        # On the head's own scale, so that scores still fall from first to last.
        hit.score += ranking.rerank_weight * (lowest + spread * opinion - hit.score)
    return sorted(head, key=lambda hit: -hit.score) + tail


def _reading(index: Index, query: str, hit: Hit) -> str:
    """A local model's time grows with the text, and it ranks as well from the closest excerpt."""
    text = hit.text
    if index.reranker["provider"] == "local":
        text = snippet(text, query, analyzer_for(index.language), EXCERPT_LENGTH).text
    return searchable_text(hit.title, hit.heading, hit.table_header, text)
