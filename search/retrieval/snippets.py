"""The part of a passage to show in a list of results. It is text and offsets, never markup."""

from itertools import pairwise
from typing import NamedTuple

from search.analysis import Analyzer
from search.outline import heading_name

_LEAD = 50


class Snippet(NamedTuple):
    text: str
    marks: list[tuple[int, int]]

    def pieces(self) -> list[tuple[str, bool]]:
        """The text in order, each piece with whether it is marked."""
        cuts = [0, *(offset for mark in self.marks for offset in mark), len(self.text)]
        return [(self.text[cuts[n] : cuts[n + 1]], n % 2 == 1) for n in range(len(cuts) - 1)]


def flowing(text: str, title: str) -> str:
    """A passage on one line, without the title that is shown above it."""
    lines = [heading_name(line) for line in text.splitlines() if line.strip()]
    lines = lines[1:] if lines[1:] and lines[0] == title else lines
    ends = (
        " " if line[-1:] in ".:?!,;。" or after[:1].islower() else " · "
        for line, after in pairwise(lines)
    )
    return "".join(line + end for line, end in zip(lines, [*ends, ""], strict=False))


def snippet(text: str, query: str, analyzer: Analyzer, length: int = 240) -> Snippet:
    wanted = set(analyzer.terms(query))
    found = [
        (start, end, terms)
        for start, end, token in analyzer.spans(text)
        if (terms := wanted.intersection(token.parts + token.aliases))
    ]

    def variety(first: int) -> int:
        return len(
            {t for at, _, terms in found if first <= at < first + length - _LEAD for t in terms}
        )

    best = max((start for start, _, _ in found), key=variety, default=0)
    start = max(0, min(best - _LEAD, len(text) - length))
    if start:
        start = text.find(" ", start, best) + 1 or start
    end = start + length
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end), end - 30)

    before = "… " if start else ""
    shift = len(before) - start
    marks: list[tuple[int, int]] = []
    for low, high, _ in found:
        if start <= low and high <= end:
            overlaps = marks and marks[-1][1] >= low + shift
            marks.append((marks.pop()[0] if overlaps else low + shift, high + shift))
    return Snippet(before + text[start:end] + (" …" if end < len(text) else ""), marks)
