"""How much of one text's wording another holds."""

import math
from collections import Counter
from collections.abc import Iterable


class Rarity:
    """A word counts for less the more of the given texts hold it."""

    def __init__(self, texts: Iterable[set[str]]) -> None:
        self._holders = Counter(word for words in texts for word in words)

    def coverage(self, wanted: set[str], found: set[str], benefit: float = 0) -> float:
        """`benefit` is the weight of an imagined word that both have."""
        return (
            (self._weight(wanted & found) + benefit) / (self._weight(wanted) + benefit)
            if wanted
            else 1
        )

    def _weight(self, words: set[str]) -> float:
        return math.fsum(1 / math.sqrt(self._holders[word] or 1) for word in words)
