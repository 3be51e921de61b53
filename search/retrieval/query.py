"""Reads what was typed. No text is a syntax error."""

from collections import Counter
from dataclasses import dataclass

import regex

from search.analysis import Analyzer, Token

MAX_QUERY_LENGTH = 4000
_MOST_KEYWORDS = 5
_QUOTED = regex.compile(r'["“„«「]([^"“”„«»「」]+)["”“»」]')


@dataclass(frozen=True, slots=True)
class Query:
    terms: Counter[str]
    every_word: str  # A tsquery for passages that hold all the words.
    exact: str  # A tsquery for the quoted phrases and identifiers, or "".
    exact_terms: frozenset[str]
    kind: str  # "identifier", "keywords" or "question".


def parse(text: str, analyzer: Analyzer) -> Query:
    tokens = analyzer.tokens(text)
    words = dict.fromkeys(part for token in tokens for part in token.parts if part)
    identifiers = [token.identifier for token in tokens if token.identifier]
    phrases = [analyzer.tokens(phrase) for phrase in _QUOTED.findall(text)]
    exact = [f"'{term}'" for term in identifiers] + [_phrase(phrase) for phrase in phrases]
    quoted = (part for phrase in phrases for token in phrase for part in token.parts if part)
    is_sentence = len(tokens) > _MOST_KEYWORDS or text.rstrip().endswith(("?", "？", "؟"))
    return Query(
        kind="question" if is_sentence else "identifier" if identifiers else "keywords",
        terms=Counter(analyzer.terms(text)),
        every_word=" & ".join(f"'{word}'" for word in words),
        exact=" & ".join(filter(None, exact)),
        exact_terms=frozenset([*identifiers, *quoted]),
    )


def _phrase(tokens: list[Token]) -> str:
    """The words in order, with a gap wherever a stop word stood."""
    query, previous = "", 0
    for position, part in enumerate(part for token in tokens for part in token.parts):
        if part:
            query += f" <{position - previous}> '{part}'" if query else f"'{part}'"
            previous = position
    return query
