"""Picks the sentences that answer a question, and says how sure it is that any do."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from assistant.grounding.calibration import Calibration
from assistant.grounding.coverage import Rarity
from assistant.grounding.draft import Draft
from assistant.grounding.pieces import Piece, pieces_of, span_between
from assistant.markdown import inert, plain
from search.analysis import Analyzer
from search.chunking import searchable_text
from search.inference import Reranker
from search.retrieval.hits import Hit

READ_PASSAGES = 3
SCORED_PIECES = 14
MOST_SENTENCES = 3
MOST_WORDS = 70
MOST_LIST_WORDS = 150
# On the reranker's logit scale: what a piece gains from its passage and from holding the
# question's words, and how far behind the best it may be and still be quoted.
PASSAGE_SHARE = 1.0
COVERAGE_BONUS = 5.0
MARGIN = 6.0
# The surer the best piece, the less company it needs.
SURE_LOGIT, MARGIN_WHEN_SURE = 7.0, 2.5
# A passage further behind the best seldom helps a model, and a small model answers from it.
PASSAGE_MARGIN = 4.0
SHORT_QUESTION = 4  # Words, of which each may be a part of its own.
# In a question of two or three words, one synonym must not count as half of it missing.
BENEFIT_OF_DOUBT = 1.0
_LIGHT_WORDS = "get much many happen need tell please"
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")


@dataclass
class Weighing:
    """`confidence` is a logit: above 0, the passages more likely than not hold the answer."""

    passages: list[Hit]  # Best first.
    pieces: list[Piece]
    confidence: float = -math.inf
    coverage: float = 0  # The share of the question's own words that the best passage holds.
    relevant: list[Hit] = field(default_factory=list)  # The passages worth a model's reading.


class Quoter:
    def __init__(self, reranker: Reranker, calibration: Calibration, analyzer: Analyzer) -> None:
        self._reranker, self._calibration, self._words = reranker, calibration, analyzer.words

    def weigh(self, query: str, question: str, hits: Sequence[Hit]) -> Weighing:
        """`query` is the question with whatever the conversation adds to it."""
        texts = [searchable_text(h.title, h.heading, h.table_header, plain(h.text)) for h in hits]
        logits = dict(zip((hit.chunk for hit in hits), self._logits(query, texts), strict=True))
        held = {hit.chunk: self._words(text) for hit, text in zip(hits, texts, strict=True)}
        asked = self._words(question) - self._words(_LIGHT_WORDS)
        coverage = partial(Rarity(held.values()).coverage, asked)
        passages = sorted(hits, key=lambda hit: -logits[hit.chunk])
        pieces = [piece for hit in passages[:READ_PASSAGES] for piece in pieces_of(hit)]
        if not pieces:
            return Weighing(passages, [])
        covered = {piece: coverage(self._words(piece.words_in_context)) for piece in pieces}
        merit = {
            piece: PASSAGE_SHARE * logits[piece.hit.chunk] + COVERAGE_BONUS * covered[piece]
            for piece in pieces
        }
        likely = sorted(pieces, key=lambda piece: -merit[piece])[:SCORED_PIECES]
        own = dict(
            zip(likely, self._logits(query, [p.words_in_context for p in likely]), strict=True)
        )
        merit = {piece: merit[piece] + own[piece] for piece in likely}

        best = max(likely, key=merit.__getitem__)
        passage_coverage = coverage(held[best.hit.chunk])
        confidence = self._calibration.confidence(
            max(own[best], logits[best.hit.chunk]),
            coverage(held[best.hit.chunk], BENEFIT_OF_DOUBT),
            len(asked),
        )
        if query != question:  # Or the last question's answer would come along.
            merit = {piece: merit[piece] for piece in likely if covered[piece] >= covered[best]}
        margin = MARGIN_WHEN_SURE if own[best] > SURE_LOGIT else MARGIN
        chosen = _choose(merit, pieces, margin)
        wanted = {best.hit.chunk, *(hit.chunk for hit in _relevant(passages, logits, held, asked))}
        relevant = [hit for hit in passages if hit.chunk in wanted]
        return Weighing(passages, chosen, confidence, passage_coverage, relevant)

    def _logits(self, query: str, texts: list[str]) -> list[float]:
        scores = (min(max(score, 1e-6), 1 - 1e-6) for score in self._reranker.score(query, texts))
        return [math.log(score / (1 - score)) for score in scores]


def _relevant(
    passages: list[Hit], logits: dict[int, float], held: dict[int, set[str]], asked: set[str]
) -> Iterator[Hit]:
    """Those likely to answer or near the best, and those with a part of the question still open."""
    least = min(logits[passages[0].chunk] - PASSAGE_MARGIN, 0)
    open_words, enough = set(asked), 1 if len(asked) <= SHORT_QUESTION else 2
    for hit in passages:
        if logits[hit.chunk] >= least or len(open_words & held[hit.chunk]) >= enough:
            open_words -= held[hit.chunk]
            yield hit


def _choose(merit: dict[Piece, float], pieces: list[Piece], margin: float) -> list[Piece]:
    """The best piece, with its whole list or with those that come close, in reading order."""
    best, *others = sorted(merit, key=lambda piece: -merit[piece])
    lead = best.lead or best
    items = [piece for piece in pieces if piece.lead is lead]
    if items and (best is lead or _length([lead, *items]) <= MOST_WORDS):
        while len(items) > 1 and _length(items) > MOST_LIST_WORDS:
            items.pop()
        return [lead, *items]
    chosen = [best]
    for piece in others[: MOST_SENTENCES - 1]:
        is_new = all(piece.words != each.words for each in chosen)
        is_close = merit[best] - merit[piece] < (0 if best.kind == "row" else margin)
        stands_alone = not piece.words.endswith((":", "：", "?", "？"))
        if is_new and is_close and stands_alone and _length([*chosen, piece]) <= MOST_WORDS:
            chosen.append(piece)
    if best.words.endswith(("?", "？")):  # An FAQ's question: the answer follows it.
        chosen = pieces[pieces.index(best) :][:MOST_SENTENCES]
    chosen += [best.lead] if best.lead and best.lead not in chosen else []
    return sorted(chosen, key=lambda piece: (piece.hit is not best.hit, pieces.index(piece)))


def _length(pieces: list[Piece]) -> int:
    return sum(len(_WORD.findall(piece.words)) for piece in pieces)


def quotation(pieces: list[Piece]) -> Draft:
    """Pieces that stand together in their passage share one citation."""
    draft, first = Draft(), 0
    for position, piece in enumerate(pieces):
        if position:
            continues = position > first and piece.kind == pieces[position - 1].kind
            draft.text += (
                {"sentence": " ", "item": "\n"}.get(piece.kind, "\n\n") if continues else "\n\n"
            )
        draft.text += _markdown(piece)
        following = pieces[position + 1] if position + 1 < len(pieces) else None
        if not (following and piece.adjoins(following)):
            draft.cite([span_between(pieces[first], piece)])
            first = position + 1
    return draft


def _markdown(piece: Piece) -> str:
    if piece.kind == "code":
        return f"```\n{piece.text.strip('`~').replace('```', '').strip()}\n```\n"
    return ("- " if piece.kind == "item" else "") + inert(piece.words)
