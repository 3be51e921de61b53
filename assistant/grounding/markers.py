"""Reads the citation markers that models write, in all their shapes."""

import re

from assistant.markdown import CODE_SPAN

_ONE = r"(?:\^|(?:source|passage|document|doc|ref)s?[ :#]{0,2})?\d{1,2}"
_SEVERAL = rf"{_ONE}(?: ?(?:[,;，、–-]|and) ?{_ONE}){{0,12}}"
_MARKER = re.compile(
    rf"{CODE_SPAN}|[\[【［]{{1,2}} ?(?P<numbers>{_SEVERAL})"
    r"(?:[†:][^\]】］\n]{0,40})? ?[\]】］]{1,2}"
    rf"(?:\([^()\s]{{0,2000}}\))?|\((?P<named>(?=source|passage){_SEVERAL})\)",
    re.IGNORECASE,
)


def take_markers(text: str) -> tuple[str, set[int]]:
    """The text without its markers, and the passage numbers that they name. Code is left alone."""
    numbers: set[int] = set()

    def take(match: re.Match[str]) -> str:
        listed = match["numbers"] or match["named"]
        if not listed:
            return match[0]
        for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", listed):
            numbers.update(range(int(first), int(last or first) + 1))
        return ""

    return _MARKER.sub(take, text), numbers
