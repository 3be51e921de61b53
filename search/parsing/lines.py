"""Recovering paragraphs and table rows from the bare lines of a printed page."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

from search.parsing.draft import Draft

_FIGURE = re.compile(r"[$€£¥(+\-−–]*\d(?:[\d.,]*\d)?[)%]*|[-–—]")
_LOOSE_SIGN = re.compile(r"(?<=[$€£¥(]) +(?=[\d(—])|(?<=[\d)]) +(?=[%)])")
_YEAR = re.compile(r"(?:19|20)\d\d")
_BULLET = re.compile(r"[•◦▪●■\uf0b7]\s*|[-–*]\s+")
_NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)]\s")
_UNSPACED = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_NEEDLESS_SPACE = re.compile(f"(?<={_UNSPACED}) (?={_UNSPACED})")
_FULL_LINE = 0.8


def join_words(parts: Iterable[str]) -> str:
    """Join with spaces, except between characters of scripts that are written without them."""
    return _NEEDLESS_SPACE.sub("", " ".join(parts))


def split_figures(line: str) -> tuple[str, list[str]]:
    """A line's label, and the figures that end it."""
    words = _LOOSE_SIGN.sub("", line).split()
    label_ends = len(words)
    while label_ends and _FIGURE.fullmatch(words[label_ends - 1]):
        label_ends -= 1
    return " ".join(words[:label_ends]), words[label_ends:]


def is_row(line: str) -> bool:
    return len(split_figures(line)[1]) >= 2


def add_lines(lines: list[str], draft: Draft, headings: Mapping[str, int] | None = None) -> None:
    """`headings` gives the level of each line that is known to be a heading."""
    headings = headings or {}
    width = max(map(len, lines), default=0)
    for kind, group in groupby(lines, key=lambda line: headings.get(line) or -is_row(line)):
        if kind > 0:
            for line in group:
                draft.add_heading(line, kind)
        elif kind < 0:
            _add_rows(list(group), draft)
        else:
            _add_prose(list(group), width, draft)


def _add_rows(lines: list[str], draft: Draft) -> None:
    for line in lines:
        label, figures = split_figures(line)
        names_years = all(map(_YEAR.fullmatch, figures))
        cells = [label, *figures] if label else figures
        draft.add("header_row" if names_years else "row", " | ".join(cells))


def _add_prose(lines: list[str], width: int, draft: Draft) -> None:
    paragraphs: list[list[str]] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1][-1], line, width):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for text in map(join_words, paragraphs):
        if bullet := _BULLET.match(text):
            draft.add("item", f"- {text[bullet.end() :]}")
        else:
            draft.add("paragraph", text)


def _is_numeric(line: str) -> bool:
    words = line.split()
    return sum(any(map(str.isdigit, word)) for word in words) * 3 >= len(words)


def _continues(previous: str, line: str, width: int) -> bool:
    if _BULLET.match(line) or _NUMBERED.match(line):
        return False
    if _is_numeric(previous) and _is_numeric(line):
        return False
    return line[0].islower() or len(previous) >= max(width * _FULL_LINE, 30)
