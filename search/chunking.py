"""Cutting a document into passages that fit the embedding model.

Tokenising costs more than all the rest, so cuts are planned by length and then checked: only a
passage that turns out too long is cut and counted again.
"""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from search.cuts import Span, cut_between_sentences, cut_between_words
from search.outline import Outline, heading_name
from search.parsing import Block, Extraction

HEADING_SEPARATOR = " › "
_TITLE_BYTES = 300
_SPECIAL_TOKENS = 8
_SHORTEST_CUT = 16

# Lengths in bytes for each token that the model takes; English prose has about 4.5 a token.
_WORTH_TRYING_WHOLE = 6
_PLANNED = 3.6
_TINY = 0.6


class Passage(NamedTuple):
    """Its body is `text[start:end]`. `table_header` is set when it starts inside a table."""

    start: int
    end: int
    page: int | None
    heading: str
    table_header: str


def searchable_text(title: str, heading: str, table_header: str, body: str) -> str:
    """What is embedded and indexed: the body, after the context that it does not itself give."""
    said = {heading_name(line).casefold() for line in body.split("\n", 5)[:5]} | {""}
    context = []
    for name in (title, *heading.split(HEADING_SEPARATOR)):
        if name.casefold() not in said:
            said.add(name.casefold())
            context.append(_clip(name, _TITLE_BYTES))
    return "\n".join(filter(None, (HEADING_SEPARATOR.join(context), table_header, body)))


def chunk(
    extraction: Extraction,
    *,
    title: str,
    count_tokens: Callable[[list[str]], list[int]],
    max_tokens: int,
) -> list[Passage]:
    """Passages in order, covering all the text, each with a searchable text that fits."""
    cutter = _Cutter(extraction, max_tokens)
    pending = cutter.plan()
    done: list[Passage] = []
    while pending:
        doubtful: dict[Passage, str] = {}
        for passage in pending:
            body = extraction.text[passage.start : passage.end]
            text = searchable_text(title, passage.heading, passage.table_header, body)
            # No token is shorter than a byte, unless normalising expands the text.
            if text.isascii() and len(text) + _SPECIAL_TOKENS <= max_tokens:
                done.append(passage)
            else:
                doubtful[passage] = text
        pending = []
        counts = count_tokens(list(doubtful.values())) if doubtful else []
        for passage, tokens in zip(doubtful, counts, strict=True):
            smaller = cutter.shrink(passage, tokens) if tokens > max_tokens else []
            pending += smaller
            done += [] if smaller else [passage]
    return sorted(done)


class _Cutter:
    def __init__(self, extraction: Extraction, max_tokens: int) -> None:
        self.text = extraction.text
        self.outline = Outline(extraction)
        self.max_tokens = max_tokens

    def plan(self) -> list[Passage]:
        return [self._passage(span) for span in self._planned_spans()]

    def shrink(self, passage: Passage, tokens: int) -> list[Passage]:
        """The least harmful way to make a passage shorter, or nothing when none is left."""
        span = (passage.start, passage.end)
        length = passage.end - passage.start
        longest = int(0.9 * length * self.max_tokens / tokens)
        pieces = cut_between_sentences(self.text, self.outline.within(span), span, longest)
        if len(pieces) > 1:
            return [self._passage(piece) for piece in pieces]
        if passage.table_header:
            return [passage._replace(table_header="")]
        if length > _SHORTEST_CUT:
            pieces = cut_between_words(self.text, span, max(longest, _SHORTEST_CUT))
            return [self._passage(piece) for piece in pieces]
        return [passage._replace(heading="")] if passage.heading else []

    def _planned_spans(self) -> Iterator[Span]:
        blocks = self.outline.blocks
        pages = [list(run) for _, run in groupby(blocks, key=lambda block: block.page)]
        for page in pages:
            whole = (page[0].start, page[-1].end)
            is_short_document = len(pages) == 1 and self._may_fit(whole)
            for span in [whole] if is_short_document else self._sections(page):
                if self._may_fit(span):
                    yield span
                    continue
                width = round(self._bytes(span) / (span[1] - span[0]))
                longest = int(self.max_tokens * _PLANNED / width)
                yield from cut_between_sentences(
                    self.text, self.outline.within(span), span, longest
                )

    def _sections(self, page: list[Block]) -> list[Span]:
        """A span for each heading's text. A tiny one joins the next, or else the last."""
        sections: list[Span] = []
        start = page[0].start
        for previous, block in pairwise(page):
            opens_section = block.kind == "heading" and previous.kind != "heading"
            if opens_section and not self._is_tiny((start, previous.end)):
                sections.append((start, previous.end))
                start = block.start
        if sections and self._is_tiny((start, page[-1].end)):
            start = sections.pop()[0]
        return [*sections, (start, page[-1].end)]

    def _passage(self, span: Span) -> Passage:
        page, headings, table_header = self.outline.context(span)
        share = self.max_tokens // max(len(headings), 2)
        heading = HEADING_SEPARATOR.join(_clip(name, share) for name in headings)
        return Passage(*span, page, heading, _clip(table_header, self.max_tokens))

    def _may_fit(self, span: Span) -> bool:
        return self._bytes(span) <= self.max_tokens * _WORTH_TRYING_WHOLE

    def _is_tiny(self, span: Span) -> bool:
        return self._bytes(span) < self.max_tokens * _TINY

    def _bytes(self, span: Span) -> int:
        return len(self.text[span[0] : span[1]].encode())


def _clip(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")
