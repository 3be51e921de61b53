"""The blocks that LiteParse finds on a PDF page, and whether to believe them."""

import re
from itertools import pairwise

from liteparse.types import LayoutBlock

from search.parsing.draft import Draft, one_line
from search.parsing.extraction import Kind
from search.parsing.lines import is_row, join_words, split_figures

_MARKDOWN = re.compile(r"\\([!-/:-@\[-`{-~])|\*+|~~")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?")
_LEAST_KEPT = 0.7
_PROSE_LINE = 70


class Layout:
    def __init__(self, blocks: list[LayoutBlock]) -> None:
        self._blocks = blocks

    def is_faithful_to(self, lines: list[str]) -> bool:
        """Whether it kept most of the page's text, and each row of figures whole and in order."""
        text = "".join(lines)
        if len(_RIGHT_TO_LEFT.findall(text)) > len(text) / 4:
            return True  # PDFium garbles ligatures in these scripts, so it is no judge.
        kept = [line for block in self._blocks for line in _lines(block)]
        if _ink("".join(kept)) < _ink(text) * _LEAST_KEPT:
            return False
        rows = [split_figures(line) for line in lines if is_row(line)]
        endings = [(line, _NUMBER.findall(line)) for line in kept] if rows else []
        return all(_is_kept(label, figures, endings) for label, figures in rows)

    def headings(self) -> dict[str, int]:
        return {_text(b): b.level or 1 for b in self._blocks if b.kind == "heading"}

    def add_to(self, draft: Draft) -> None:
        kind: Kind = "paragraph"
        parts: list[str] = []
        for block in self._blocks:
            text = _text(block)
            # Columns, figures and uneven spacing break a sentence over several blocks.
            if parts and block.kind == "paragraph" and _runs_on(parts[-1], text):
                parts.append(text)
            elif block.kind not in ("rule", "figure"):
                draft.add(kind, join_words(parts))
                kind = "item" if block.kind == "list_item" else "paragraph"
                parts = _add_or_hold(block, text, draft)
        draft.add(kind, join_words(parts))


def _add_or_hold(block: LayoutBlock, text: str, draft: Draft) -> list[str]:
    """Add a block, unless it is prose that the next block may continue: that is returned."""
    if block.kind == "heading":
        draft.add_heading(text, block.level or 1)
    elif block.kind == "list_item":
        return [f"{block.marker if block.ordered else '-'} {text}"]
    elif block.kind == "table":
        if _is_prose(rows := _cells(block)):
            return _lines(block)
        draft.add_table(rows, has_header=block.header is not None)
    elif block.lines:
        draft.add("code", "\n".join(block.lines))
    elif text:
        return [text]
    return []


def _runs_on(previous: str, text: str) -> bool:
    if not text or previous.endswith((".", "!", "?", ":", "。", "؟")):
        return False
    return text[0].islower() or (len(previous) > _PROSE_LINE and not text[0].isascii())


def _is_prose(rows: list[list[str]]) -> bool:
    """Justified text whose gaps happen to line up is mistaken for a narrow table."""
    lines = [" ".join(row).strip() for row in rows]
    wrapped = sum(
        len(line) > _PROSE_LINE and _runs_on(line, following) for line, following in pairwise(lines)
    )
    return max(map(len, rows), default=0) <= 2 and wrapped * 3 >= len(rows)


def _is_kept(label: str, figures: list[str], endings: list[tuple[str, list[str]]]) -> bool:
    numbers = _NUMBER.findall(" ".join(figures))
    last_word = label.rpartition(" ")[2]
    return not numbers or any(
        found[-len(numbers) :] == numbers and last_word in line for line, found in endings
    )


def _ink(text: str) -> int:
    return sum(map(str.isalnum, text))


def _lines(block: LayoutBlock) -> list[str]:
    return block.lines or [one_line(" ".join(row)) for row in _cells(block)] or [_text(block)]


def _cells(block: LayoutBlock) -> list[list[str]]:
    rows = [block.header or [], *(block.rows or [])]
    return [[cell.text for cell in row] for row in rows if row]


def _text(block: LayoutBlock) -> str:
    text = block.text or ""
    return one_line(text if block.kind == "heading" else _MARKDOWN.sub(r"\1", text))
