"""A cross-encoder's opinion of the first hits, blended in: on its own it ranks searches worse."""

from search.chunking import searchable_text
from search.inference import Reranker
from search.retrieval.hits import Hit, Placing
from search.retrieval.ranking import Ranking


def rerank(reranker: Reranker, query: str, hits: list[Hit], ranking: Ranking) -> list[Hit]:
    head, tail = hits[: ranking.rerank_depth], hits[ranking.rerank_depth :]
    if len(head) < 2:
        return hits
    texts = [searchable_text(hit.title, hit.heading, hit.table_header, hit.text) for hit in head]
    opinions = reranker.score(query, texts)
    ranks = sorted(opinions, reverse=True)
    lowest, spread = head[-1].score, (head[0].score - head[-1].score) or 1
    for hit, opinion in zip(head, opinions, strict=True):
        hit.placings["reranker"] = Placing(ranks.index(opinion) + 1, opinion)
        # On the head's own scale, so that scores still fall from first to last.
        hit.score += ranking.rerank_weight * (lowest + spread * opinion - hit.score)
    return sorted(head, key=lambda hit: -hit.score) + tail
