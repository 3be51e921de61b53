"""Reads a question in the light of the conversation, with no language model."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

CARRIED_CHARACTERS = 200

_LEANS = re.compile(
    r"^\W*(?:and|but|so|or|also|(?:what|how) about|what if|what else|tell me more|i mean"
    r"|und|et|y)\b"
    r"|\b(?:it|its|they|them|their|he|she|him|his|her|these|those|ones?|else|same|such"
    r"|the other|das(?=\W*$)|dafür|dazu|davon|dabei|damit|dort|er|ihn|ihm|cela|ça|eso|esto)\b"
    r"|\b(?:is|was|does|did|do|for|of|about|with|mean) (?:this|that)\b|\b(?:this|that|there)\W*$"
    r"|[它他她]|[这那][个些样]|呢\W*$",
    re.IGNORECASE,
)


class Exchange(NamedTuple):
    question: str
    answer: str
    query: str  # The question as it was understood.
    documents: frozenset[UUID] = frozenset()


def readings(question: str, history: Sequence[Exchange]) -> dict[str, float]:
    """The question alone, and joined to the last one, each with its weight, the likelier first.

    A question's own words always get a say. What history adds to one that stands alone, little.
    """
    if not history:
        return {question: 1}
    earlier = history[-1].query
    if len(earlier) > CARRIED_CHARACTERS:  # The subject was named first, and refined last.
        half = CARRIED_CHARACTERS // 2
        earlier = f"{earlier[:half]} {earlier[-half:]}"
    joined = f"{earlier} {question}"
    return {joined: 1, question: 0.8} if leans_on_history(question) else {question: 1, joined: 0.3}


def leans_on_history(question: str) -> bool:
    return bool(_LEANS.search(question.replace("IT", "")))
