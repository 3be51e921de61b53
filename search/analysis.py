"""Turns text into index terms, in the same way for documents and queries.

Postgres's own parser reads `AZ-4471` as `az` and `-4471`, `C++` as `c` and a Chinese sentence as
one word, so terms are made here and handed to it as finished tsvectors and tsqueries.
"""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import regex
import Stemmer

from search.languages import STOP_WORDS
from search.recurring import for_each_word

MAX_TERM_LENGTH = 80

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_SPACED = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"
_TOKEN = regex.compile(
    rf"""{_UNSPACED}+
    | {_SPACED}++
      (?: (?: [-_./:‐‑] | (?<=\d),(?=\d\d\d\b) ) {_SPACED}++
        | \(\w{{1,4}}\)(?<=\d\(\w+\)|\)\(\w+\)) )*+
      (?: (?:\+\+|\#)(?!\w) | ['’](?:s|t|d|m|ll|re|ve)\b )?""",
    regex.VERBOSE | regex.V1,
)
_WORD = re.compile(r"\S+")
_IS_UNSPACED = regex.compile(_UNSPACED).match
_PART = regex.compile(r"\d+(?:[.,]\d+)*|[\p{L}\p{M}]+(?:\+\+|#)?")
_CONTRACTION = regex.compile(r"(?:n['’]t|['’]\w+)$")
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640\u0670]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_CODE = regex.compile(
    r"\w_\w|\+\+|#|\d\.\d+[.(]|\d\(|[a-z]\d+\.\d|\d{4}|[a-z].?\d{3}|\d[-/]\d+[-/]\d"
)
_YEAR = regex.compile(r"(?:1\d|20)\d\ds?")


class Token(NamedTuple):
    """One written word. `PPR-9087` has the parts `ppr` and `9087`, and the alias `ppr9087`."""

    parts: tuple[str, ...]  # One a position; a stop word is "".
    aliases: tuple[str, ...] = ()
    identifier: str = ""  # The term that only an exact mention has, if this looks like a code.


def fold(text: str) -> str:
    """Drop differences of case, accent and width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


class Analyzer:
    def __init__(self, language: str) -> None:
        self._stop_words = frozenset(fold(STOP_WORDS.get(language, "")).split())
        self._stemmer = _stemmer(language)
        self._stemming = threading.Lock()  # A Snowball stemmer keeps state between calls.
        self.token = for_each_word(self._token)
        self._tokens_in = for_each_word(
            lambda word: tuple(map(self.token, _TOKEN.findall(word, concurrent=False)))
        )
        self._spans_in = for_each_word(lambda word: tuple(self._spans(word)))

    def tokens(self, text: str) -> list[Token]:
        words = unicodedata.normalize("NFKC", text).split()
        return list(chain.from_iterable(map(self._tokens_in, words)))

    def spans(self, text: str) -> Iterator[tuple[int, int, Token]]:
        """Tokens with their offsets in `text`; unspaced scripts come a pair of signs at a time."""
        for word in _WORD.finditer(text):
            offset = word.start()
            for start, end, token in self._spans_in(word[0]):
                yield offset + start, offset + end, token

    def terms(self, text: str) -> list[str]:
        tokens = self.tokens(text)
        return [term for token in tokens for term in token.parts + token.aliases if term]

    def words(self, text: str) -> set[str]:
        """The terms without their aliases, for comparing one sentence with another."""
        return {part for token in self.tokens(text) for part in token.parts if part}

    def tsvector(self, text: str) -> tuple[str, int]:
        """The text as a tsvector literal, and its length in terms, which BM25 needs."""
        entries, position = [], 1
        for parts, aliases, _ in self.tokens(text):
            for alias in aliases:
                entries.append(f"'{alias}':{position}")
            for part in parts:
                if part:
                    entries.append(f"'{part}':{position}")
                position += 1
        return " ".join(entries), len(entries)

    def _spans(self, word: str) -> Iterator[tuple[int, int, Token]]:
        for match in _TOKEN.finditer(word, concurrent=False):
            start, end = match.span()
            if end - start > 2 and _IS_UNSPACED(match[0]):
                for at in range(start, end - 1):
                    yield at, at + 2, self.token(word[at : at + 2])
            else:
                yield start, end, self.token(unicodedata.normalize("NFKC", match[0]))

    def _token(self, word: str) -> Token:
        if _IS_UNSPACED(word):
            return _bigrams(word)
        word = _CONTRACTION.sub("", word)
        folded = fold(word)
        if len(word) > 1 and word.isupper() and folded in self._stop_words:
            return Token((folded.upper(),))  # IT, US and WHO are not it, us and who.
        pieces = [piece.replace(",", "") for piece in _PART.findall(folded)]
        whole = "".join(pieces)[:MAX_TERM_LENGTH]
        is_code = _CODE.search(folded) and not _YEAR.fullmatch(folded) and "," not in folded
        if is_code or any(map(str.isdigit, whole)):
            parts = tuple(self._stem(piece) for piece in pieces)
            aliases = (whole,) if len(pieces) > 1 else ()
            return Token(parts, aliases, (aliases or parts)[0] if is_code and parts else "")
        parts = tuple("" if piece in self._stop_words else self._stem(piece) for piece in pieces)
        if len(pieces) > 1 and word.isupper() and whole in self._stop_words:
            return Token(parts, (whole.upper(),))  # U.S.
        is_one_word = len(pieces) > 1 and "/" not in word and whole not in self._stop_words
        return Token(parts, (self._stem(whole),) if is_one_word else ())

    def _stem(self, word: str) -> str:
        if self._stemmer is None or not word.isalpha():
            return word[:MAX_TERM_LENGTH]
        with self._stemming:
            return str(self._stemmer.stemWord(word[:MAX_TERM_LENGTH]))


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return None


def _bigrams(run: str) -> Token:
    """Scripts without spaces are indexed by pairs of signs, and by ideographs, each a word too."""
    if len(run) == 1:
        return Token((run,))
    ideographs = tuple(dict.fromkeys(regex.findall(r"\p{Han}", run)))
    return Token(tuple(map("".join, pairwise(run))), ideographs)


@cache
def analyzer_for(language: str) -> Analyzer:
    return Analyzer(language)
