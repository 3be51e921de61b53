"""Cuts a passage into what can be quoted or cited alone: sentences, list items and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from assistant.markdown import plain
from search.chunking import HEADING_SEPARATOR
from search.outline import heading_name
from search.parsing.plain import parse_text
from search.retrieval.hits import Hit
from search.retrieval.places import Span
from search.sentences import sentence_spans

Kind = Literal["sentence", "item", "row", "code", "heading"]

WIDEST_GAP = 8
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])[ \t]+")
_LINK = re.compile(r"\s?\[[^\[\]]{0,400}\]\([^()]{0,2000}\),?\s?")
_ROW = re.compile(r"\|| \| |.*\S +\| ")
_BARE_HEADING = re.compile(r"(?:[^\s|:.,;!?$€£%。：]+ ){0,6}[^\s|:.,;!?$€£%。：]{0,20}[^\W_]")
_HAS_WORDS = re.compile(r"[^\W_]")


@dataclass(frozen=True, eq=False)
class Piece:
    """`start` and `end` count within the hit's text."""

    hit: Hit
    start: int
    end: int
    kind: Kind
    heading: str
    lead: Piece | None = None  # The sentence that introduces this item's list.
    columns: str = ""

    @property
    def text(self) -> str:
        return self.hit.text[self.start : self.end]

    def adjoins(self, other: Piece) -> bool:
        """Whether nothing but white space and list marks stands between them."""
        gap = max(self.start - other.end, other.start - self.end)
        return self.hit is other.hit and gap < WIDEST_GAP

    @cached_property
    def words(self) -> str:
        """The piece as it would be read out: a row's cells come with their column names."""
        if self.kind != "row":
            return plain(self.text)
        names, cells = _cells(self.columns), _cells(self.text)
        names += [""] * len(cells)
        return "; ".join(
            f"{name}: {cell}" if name else cell
            for name, cell in zip(names, cells, strict=False)
            if cell
        )

    @property
    def words_in_context(self) -> str:
        """With what the reader of the page would have in mind."""
        above = dict.fromkeys(filter(None, (self.hit.title, self.heading)))
        lead = f"{self.lead.words} " if self.lead else ""
        return "".join(f"{name}: " for name in above) + lead + self.words


def span_of(hit: Hit) -> Span:
    return Span(
        document=hit.document,
        version=hit.version,
        external_id=hit.external_id,
        title=hit.title,
        heading=hit.heading,
        page=hit.page,
        start=hit.start,
        end=hit.end,
        quote=hit.text,
    )


def span_between(first: Piece, last: Piece) -> Span:
    hit = first.hit
    is_deeper = first.heading and not plain(hit.heading).endswith(first.heading)
    return replace(
        span_of(hit),
        heading=HEADING_SEPARATOR.join(
            filter(None, [hit.heading, first.heading * bool(is_deeper)])
        ),
        start=hit.start + first.start,
        end=hit.start + last.end,
        quote=hit.text[first.start : last.end],
    )


def is_part_of_table(hit: Hit) -> bool:
    """Whether the passage continues a table, or is a long one that may go on."""
    rows = sum(piece.kind == "row" for piece in pieces_of(hit))
    return bool(hit.table_header) or (
        rows >= 10 and _ROW.match(hit.text.rpartition("\n")[2]) is not None
    )


def pieces_of(hit: Hit) -> list[Piece]:
    pieces: list[Piece] = []
    heading = plain(hit.heading.rpartition(HEADING_SEPARATOR)[2])
    columns = hit.table_header
    lead: Piece | None = None
    parts = list(_parts(hit.text))
    for position, (kind, start, end) in enumerate(parts, 1):
        text = hit.text[start:end]
        columns = columns if kind == "row" else ""
        if kind == "heading":
            heading, lead = plain(heading_name(text)), None
        elif kind == "row" and not columns and position < len(parts) and parts[position][0] == kind:
            columns = text
        elif text != columns and _HAS_WORDS.search(plain(text)):
            introduction = None if kind == "sentence" else lead
            pieces.append(Piece(hit, start, end, kind, heading, introduction, columns))
            if kind == "sentence":
                lead = pieces[-1] if pieces[-1].words.endswith((":", "：")) else None
    return pieces


def _parts(text: str) -> Iterator[tuple[Kind, int, int]]:
    for block in parse_text(text).blocks:
        body = text[block.start : block.end]
        if block.kind == "paragraph" and _is_bare_heading(body, text[block.end :]):
            yield "heading", block.start, block.end
        elif block.kind in ("heading", "code"):
            yield block.kind, block.start, block.end
        elif block.kind in ("row", "header_row") or _ROW.match(body):
            for line in re.finditer(r"\S(?:.*\S)?", body):
                if _HAS_WORDS.search(line[0]):
                    yield "row", block.start + line.start(), block.start + line.end()
        else:
            bullet = _BULLET.match(body)
            offset = bullet.end() if bullet else 0
            for start, end in _sentences(body[offset:]):
                offset_in_text = block.start + offset
                yield "item" if bullet else "sentence", offset_in_text + start, offset_in_text + end


def _is_bare_heading(paragraph: str, rest: str) -> bool:
    """A file's headings are stored without marks: a few words, unpunctuated, above more text."""
    return bool(rest) and bool(_BARE_HEADING.fullmatch(paragraph))


def _sentences(text: str) -> list[tuple[int, int]]:
    """No sentence ends inside a link, nor where a line was wrapped to make room for one."""
    return sentence_spans(_LINK.sub(lambda link: re.sub(r"[.?!\n]", " ", link[0]), text))


def _cells(row: str) -> list[str]:
    return [plain(cell) for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))] if row else []
