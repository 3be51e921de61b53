"""Finds the spans that bear a sentence out, with no second call to the language model."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, product

from assistant.grounding import facts
from assistant.grounding.coverage import Rarity
from assistant.grounding.pieces import WIDEST_GAP, Piece, pieces_of, span_between
from search.analysis import analyzer_for, fold
from search.inference import Classifier
from search.retrieval.hits import Hit
from search.retrieval.places import Span

MOST_PIECES = 3
MOST_TRIES = 3
HINT_BONUS = 0.1
QUESTION_BONUS = 0.2
# How much of the question a bare answer's source must hold, beside the piece that holds most.
TO_THE_POINT = 0.6
# Shares of a sentence's terms, weighted by rarity, that its evidence must hold.
COVERAGE_WITH_MODEL = 0.35
COVERAGE_ALONE = 0.6
COVERAGE_SURE = 0.9
ENTAILED = 0.5
CONTRADICTED = 0.1

_CLAUSE_BREAK = re.compile(r"[,;] |[，；、،]| (?:and|but|while|whereas|plus|und|aber|et|y) ")
_ATTRIBUTION = re.compile(
    r"^(?:(?:yes|no|however|also|in (?:short|summary|addition)|additionally)(?:[,.!] ?|$))?"
    r"(?:(?:according to|based on|as stated in) (?:the )?(?:\w+ )?(?:passage|document|source|text"
    r"|information|context)s?(?: provided| \d+)?,? ?"
    r"|(?:the )?(?:passage|document|source|text)s?(?: \d+)? (?:state|say|mention)s? that ?"
    r"|(?:the )?answer(?: is:?|:) ?)?",
    re.IGNORECASE,
)
_ABOUT_THE_ANSWER = re.compile(
    r"(?:i (?:hope|could not|couldn't|cannot|can't|do not|don't)|let me know|sure[,!]"
    r"|here (?:is|are)|the (?:\w+ )?(?:passage|document|source)s? do(?:es)?(?: not|n't))[^,;]*",
    re.IGNORECASE,
)


class Checker:
    """`entailment` judges reworded sentences. Without it they must keep more of the wording."""

    def __init__(
        self,
        passages: Sequence[Hit],
        language: str,
        entailment: Classifier | None = None,
        question: str = "",
    ) -> None:
        self._language = language
        self._analyzer = analyzer_for(language)
        self._terms_of = self._analyzer.words
        self._entailment = entailment
        self._pieces = [piece for hit in passages for piece in pieces_of(hit)]
        self._numbers = {id(hit): number for number, hit in enumerate(passages, 1)}
        self._terms = {piece: self._terms_of(piece.words_in_context) for piece in self._pieces}
        self._rarity = Rarity(self._terms.values())
        self._bearing = dict(self._bearings(self._terms_of(question)))

    def states_a_fact(self, sentence: str, *, is_heading: bool = False) -> bool:
        """Lead-ins, headings and courtesies need no source, unless they slip in a figure."""
        claim = _ATTRIBUTION.sub("", sentence)
        if facts.figures(claim, idioms=False):
            return True
        is_framing = is_heading or claim.endswith((":", "：", "?", "？"))
        return bool(self._terms_of(claim)) and not (
            is_framing or _ABOUT_THE_ANSWER.fullmatch(claim)
        )

    def support(self, sentence: str, hints: Collection[int] = ()) -> list[Span]:
        """Nothing, if no passage supports it. `hints` only settle a close choice of passage."""
        claim = _ATTRIBUTION.sub("", sentence)
        terms = self._terms_of(claim)

        def promise(piece: Piece) -> float:
            bonus = HINT_BONUS if self._numbers[id(piece.hit)] in hints else 0
            bonus += QUESTION_BONUS * self._bearing[piece]
            return self._rarity.coverage(terms, self._terms[piece]) + bonus

        # "10 days" is in the rule on sick leave too, but there it answers another question.
        least = TO_THE_POINT * max(self._bearing.values(), default=0) * facts.is_bare(claim)
        likely = [piece for piece in self._pieces if self._bearing[piece] >= least]
        for first in sorted(likely, key=promise, reverse=True)[:MOST_TRIES]:
            # A second passage is cited only if the first does not do by itself.
            own = [piece for piece in likely if piece.hit is first.hit]
            choices = (tuple(self._gather(terms, first, among)) for among in (own, likely))
            for chosen in dict.fromkeys(choices):
                # The main sentence is the one that says most of it, whichever came first.
                evidence = sorted(chosen, key=lambda piece: -len(terms & self._terms[piece]))
                if self._divides(claim, evidence) and self._bears_out(claim, terms, evidence):
                    return _spans(evidence)
        return []

    def _bearings(self, asked: set[str]) -> Iterator[tuple[Piece, float]]:
        """The share of the question that each piece holds, with what it refers back to."""
        for _, pieces in groupby(self._pieces, lambda piece: piece.hit.chunk):
            held: set[str] = set()
            for piece in pieces:
                held = self._terms[piece] | (held if facts.refers_back(piece.words) else set())
                yield piece, self._rarity.coverage(asked, held)

    def _gather(self, terms: set[str], first: Piece, among: list[Piece]) -> list[Piece]:
        """Add pieces while they cover more. One stray word is no reason to cite another."""
        evidence, missing = [first], terms - self._terms[first]

        def gain(piece: Piece) -> float:
            is_near = any(piece.adjoins(other) for other in evidence)
            found = len(missing & self._terms[piece])
            return found + 0.5 * is_near if found >= (1 if is_near else 2) else 0

        while len(evidence) < (len(terms) if first.kind in ("item", "row") else MOST_PIECES):
            best = max(among, key=gain)
            if not gain(best):
                break
            evidence.append(best)
            missing -= self._terms[best]
        return evidence

    def _divides(self, claim: str, evidence: list[Piece]) -> bool:
        """Each passage must hold a clause. Words from two can make up what neither says."""
        held: dict[int, set[str]] = defaultdict(set)
        sources = list({piece.hit.chunk: piece.hit for piece in evidence}.values())
        for piece in evidence:
            run_on = next((hit for hit in sources if _runs_into(hit, piece.hit)), piece.hit)
            held[run_on.chunk] |= self._terms[piece]
        if len(held) == 1:
            return True
        holders = set()
        for clause in map(self._terms_of, _CLAUSE_BREAK.split(claim)):
            shares = {chunk: self._rarity.coverage(clause, terms) for chunk, terms in held.items()}
            if len(clause) > 1 and max(shares.values()) >= COVERAGE_ALONE:
                holders.add(max(shares, key=shares.__getitem__))
        return holders == held.keys()

    def _bears_out(self, claim: str, terms: set[str], evidence: list[Piece]) -> bool:
        coverage = self._rarity.coverage(
            terms, set().union(*(self._terms[each] for each in evidence))
        )
        if not terms or coverage < (COVERAGE_WITH_MODEL if self._entailment else COVERAGE_ALONE):
            return False
        strays = self._strays(claim, evidence[0].words_in_context)
        if not self._accounts_for(strays, claim, evidence):
            return False
        same_polarity = self._keeps_polarity(claim, terms, evidence)
        if same_polarity and fold(claim).rstrip(".") in fold(evidence[0].words):
            del evidence[1:]
            return True
        if self._entailment is None:
            return same_polarity
        is_sure = same_polarity and not strays and coverage >= COVERAGE_SURE
        return self._is_entailed(self._entailment, claim, evidence, is_sure)

    def _strays(self, claim: str, source: str) -> set[str]:
        """The claim's figures, and the terms of its names, that `source` lacks."""
        named = self._terms_of(" ; ".join(facts.names(claim, self._language)))
        figures = facts.figures(claim, idioms=False) - facts.figures(source)
        known = self._terms_of(" ; ".join([source, *facts.abbreviations(source)]))
        return figures | (named - known)

    def _accounts_for(self, strays: set[str], claim: str, evidence: list[Piece]) -> bool:
        """A figure or name that the main sentence lacks must stand in the same company elsewhere.

        Or it is the name that the main sentence calls "she" or "it". Merely being mentioned
        nearby is no support: that is what a swapped name or figure looks like.
        """
        main = evidence[0]
        wanted = self._company(claim, strays)
        met = set().union(*(self._company(each.words_in_context, strays) for each in evidence[1:]))
        lacking = strays - {stray for stray, _ in wanted & met}
        if lacking and facts.refers_back(main.words):
            earlier = [p for p in self._pieces if p.hit is main.hit and p.end <= main.start]
            for piece in earlier[::-1]:
                if names := {term for term in lacking & self._terms[piece] if term.isalpha()}:
                    lacking -= names
                    evidence += [] if piece in evidence else [piece]
        return not lacking

    def _company(self, text: str, strays: set[str]) -> set[tuple[str, str]]:
        """Each stray in the text, paired with each of the nearest other words on its two sides."""
        words = [
            {*filter(None, token.parts), *facts.figures(text[start:end])}
            for start, end, token in self._analyzer.spans(text)
        ]
        others = [at for at, word in enumerate(words) if word and not word & strays]
        pairs = set()
        for at, word in enumerate(words):
            split = bisect(others, at)
            near = set().union(*(words[other] for other in others[max(split - 2, 0) : split + 2]))
            pairs |= set(product(word & strays, near))
        return pairs

    def _keeps_polarity(self, claim: str, terms: set[str], evidence: list[Piece]) -> bool:
        said = " ; ".join(piece.words_in_context for piece in evidence)
        denied_there = [self._analyzer.terms(scope)[:2] for scope in facts.negated(said)]
        denied_here = [self._terms_of(scope) for scope in facts.negated(claim)]
        if denied_here:
            return len(denied_here) <= len(denied_there)
        return not any(scope and scope[0] in terms for scope in denied_there)

    def _is_entailed(
        self, model: Classifier, claim: str, evidence: list[Piece], is_sure: bool
    ) -> bool:
        first, *rest = sorted(evidence, key=self._pieces.index)
        premise = " ".join([first.words_in_context, *(piece.words for piece in rest)])
        verdict = dict(zip(model.labels, model.probabilities([(premise, claim)])[0], strict=True))
        if verdict["entailment"] >= ENTAILED:
            return True
        return bool(is_sure and verdict["contradiction"] < CONTRADICTED)


def _runs_into(one: Hit, other: Hit) -> bool:
    return one.version == other.version and one.start < other.start < one.end + WIDEST_GAP


def _spans(evidence: list[Piece]) -> list[Span]:
    """One span for each run of pieces that stand together."""
    hits = [piece.hit.chunk for piece in evidence]
    runs: list[list[Piece]] = []
    for piece in sorted(evidence, key=lambda each: (hits.index(each.hit.chunk), each.start)):
        if runs and runs[-1][-1].adjoins(piece):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return [span_between(run[0], run[-1]) for run in runs]
