"""A stretch of a document's text, laid out for reading, with one span marked."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

import orjson

from accounts.database import execute
from search.parsing import Block

LENGTH = 40_000
_LEAD = 6_000

# A document may hold 50 million characters, so Postgres does the cutting.
_EXCERPT = """
    WITH near AS MATERIALIZED (
        SELECT text, jsonb_path_query_array(
            blocks, 'strict $[*] ? (@[2] > $low && @[1] < $high)',
            jsonb_build_object('low', %(low)s::int, 'high', %(high)s::int)
        ) AS blocks, (blocks -> -1 -> 2)::int AS length
        FROM search_versiontext WHERE version_id = %(version)s
    ), cut AS (
        SELECT *, greatest((blocks -> 0 -> 1)::int, %(low)s::int - 2000) AS low,
               least((blocks -> -1 -> 2)::int, %(high)s::int + 2000) AS high
        FROM near WHERE blocks <> '[]'
    )
    SELECT substr(text, low + 1, high - low), blocks::text, low, length FROM cut
"""

Pieces = list[tuple[str, bool]]  # Text, and whether it is marked.


class Line(NamedTuple):
    kind: str
    level: int
    cells: list[Pieces]  # One, unless this is a table's row.


class Run(NamedTuple):
    """Lines of one shape, such as a table or a list, on one page."""

    shape: str
    page: int | None
    lines: list[Line]


@dataclass
class Excerpt:
    runs: list[Run]
    earlier: int | None = None  # Where the excerpts before and after this one begin.
    later: int | None = None


def excerpt(version: UUID | None, at: int | None = None, start: int = 0, end: int = 0) -> Excerpt:
    """From `at`, or else from a little before the marked span."""
    low = max(0, start - _LEAD) if at is None else at
    found = execute(_EXCERPT, {"version": version, "low": low, "high": low + LENGTH})
    if not found:
        return Excerpt([])
    [(text, stored, offset, length)] = found
    blocks = [Block(*block) for block in orjson.loads(stored)]

    def pieces(low: int, high: int) -> Pieces:
        cuts = [low, min(max(start, low), high), min(max(end, start, low), high), high]
        parts = [text[max(cuts[n] - offset, 0) : max(cuts[n + 1] - offset, 0)] for n in range(3)]
        return [(part, n == 1) for n, part in enumerate(parts) if part]

    def line(block: Block) -> Line:
        if "row" not in block.kind:
            marks = (
                block.level + 1
                if text.startswith("#" * block.level + " ", block.start - offset) and block.level
                else 0
            )
            return Line(
                block.kind, min(block.level + 1, 6), [pieces(block.start + marks, block.end)]
            )
        position, cells = max(block.start, offset), []
        for cell in text[position - offset : block.end - offset].partition("\n")[0].split("|"):
            cells.append(pieces(position, position + len(cell)))
            position += len(cell) + 1
        return Line(block.kind, 0, [cell for cell in cells if cell])

    grouped = groupby(blocks, lambda block: (block.kind.removeprefix("header_"), block.page))
    runs = [Run(shape, page, list(map(line, run))) for (shape, page), run in grouped]
    reached = offset + len(text)
    return Excerpt(
        runs, max(0, low - LENGTH) if low else None, reached if reached < length else None
    )
