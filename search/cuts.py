"""Choosing where to cut a long stretch of text.

Among equally good places, a hash of the words that follow decides, and never the distance from
the start. An edit therefore moves only the cuts near it, and other passages keep their vectors.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from search.parsing import Block
from search.sentences import sentence_spans

Span = tuple[int, int]

_LINE = re.compile(r"\S(?:.*\S)?")
_SHORTEST_SHARE = 0.4
_BEFORE_BLOCK = {"heading": 4, "paragraph": 3, "header_row": 2, "code": 2, "item": 2, "row": 2}
_INSIDE_BLOCK = 1
_AFTER_LEAD_IN = 0


class _Gap(NamedTuple):
    """White space that could separate two passages."""

    merit: int
    start: int
    end: int


def cut_between_sentences(text: str, blocks: list[Block], span: Span, longest: int) -> list[Span]:
    """Pieces of at most `longest` characters, but for single sentences and rows that are longer."""
    gaps = [*_between(blocks), *(gap for block in blocks for gap in _inside(text, block, span))]
    gaps.sort(key=lambda gap: (-gap.merit, crc32(text[gap.end : gap.end + 48].encode())))
    cuts = [_Gap(0, span[0], span[0]), _Gap(0, span[1], span[1])]
    positions = list(span)
    # Later rounds put up with shorter pieces, only where the earlier found no cut.
    for shortest in (longest * _SHORTEST_SHARE, longest * _SHORTEST_SHARE / 3, 1):
        for gap in gaps:
            index = bisect(positions, gap.end)
            start, end = cuts[index - 1].end, cuts[index].start
            if end - start > longest and min(gap.start - start, end - gap.end) >= shortest:
                cuts.insert(index, gap)
                positions.insert(index, gap.end)
        pieces = [(left.end, right.start) for left, right in pairwise(cuts)]
        if all(end - start <= longest for start, end in pieces):
            break
    return pieces


def cut_between_words(text: str, span: Span, longest: int) -> list[Span]:
    """Two or more pieces of about equal length. A word is cut only if it fills half a piece."""
    start, end = span
    count = max(2, -((start - end) // longest))
    step = (end - start) // count
    positions = [start]
    for ideal in range(start + step, start + step * count, step):
        space = text.rfind(" ", ideal - step // 2, ideal)
        positions.append(space if space >= 0 else ideal)
    pieces = []
    for left, right in pairwise([*positions, end]):
        if words := text[left:right].lstrip():
            pieces.append((right - len(words), right - len(words) + len(words.rstrip())))
    return pieces


def _between(blocks: list[Block]) -> Iterator[_Gap]:
    for previous, block in pairwise(blocks):
        leads_in = previous.kind in ("heading", "header_row")
        merit = _AFTER_LEAD_IN if leads_in else _BEFORE_BLOCK[block.kind]
        yield _Gap(merit, previous.end, block.start)


def _inside(text: str, block: Block, span: Span) -> Iterator[_Gap]:
    if block.kind in ("row", "header_row"):
        return
    offset = max(block.start, span[0])
    body = text[offset : min(block.end, span[1])]
    is_code = block.kind == "code"
    parts = [line.span() for line in _LINE.finditer(body)] if is_code else sentence_spans(body)
    for (_, end), (start, _) in pairwise(parts):
        yield _Gap(_INSIDE_BLOCK, offset + end, offset + start)
