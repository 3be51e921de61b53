"""Words recur, so what is worked out for one is worth remembering."""

from collections.abc import Callable

_MOST = 50_000
_LONGEST_IN_ASCII, _LONGEST = 40, 14


class _Memory[Result](dict[str, Result]):
    def __init__(self, work: Callable[[str], Result]) -> None:
        self._work = work

    def __missing__(self, word: str) -> Result:
        result = self._work(word)
        # In a script without spaces a "word" is a whole paragraph, and would fill the memory.
        if len(word) <= (_LONGEST_IN_ASCII if word.isascii() else _LONGEST):
            if len(self) >= _MOST:
                self.clear()
            self[word] = result
        return result


def for_each_word[Result](work: Callable[[str], Result]) -> Callable[[str], Result]:
    return _Memory(work).__getitem__
