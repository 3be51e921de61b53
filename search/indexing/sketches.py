"""The vector index: each readable, embedded chunk's sign bits, filed under two cells."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from accounts.database import execute
from accounts.tenancy import current_workspace
from search.indexing import cells
from search.vectors import Signs, Vectors, as_varbits, from_sent

_ADD = """
    INSERT INTO search_sketch AS s (workspace_id, index_id, cell, audience, numbers, signs)
    SELECT (SELECT current_workspace()), %s, new.*
    FROM json_to_recordset(%s) AS new (cell int, audience bigint, numbers int[], signs varbit[])
    ON CONFLICT (index_id, cell, audience)
    DO UPDATE SET numbers = s.numbers || excluded.numbers, signs = s.signs || excluded.signs
"""
# Which cells a chunk went to is not kept, so its audience's cells are searched for its number.
_REMOVE = """
    MERGE INTO search_sketch s USING (
        SELECT cell, audience, array_agg(number) FILTER (WHERE stays) AS numbers,
               array_agg(bits) FILTER (WHERE stays) AS signs
        FROM search_sketch, unnest(numbers, signs) AS entry (number, bits),
             LATERAL (SELECT number NOT IN (SELECT unnest(%(numbers)s::int[])) AS stays) _
        WHERE index_id = %(index)s AND audience = %(audience)s AND (
            SELECT bool_or(held IN (SELECT unnest(%(numbers)s::int[]))) FROM unnest(numbers) held
        )
        GROUP BY cell, audience
    ) kept ON (s.index_id, s.cell, s.audience) = (%(index)s, kept.cell, kept.audience)
    WHEN MATCHED AND kept.numbers IS NULL THEN DELETE
    WHEN MATCHED THEN UPDATE SET numbers = kept.numbers, signs = kept.signs
"""
_SKETCHED = """
    FROM search_chunk c JOIN search_index i ON i.id = index_id
    WHERE c.id = ANY (%s::bigint[])
      AND audience_id IS NOT NULL AND embedding IS NOT NULL AND partition_id IS NOT NULL
"""


class Drawn(NamedTuple):
    """Chunks with their cells and signs. Working these out is slow, and needs no lock."""

    chunks: list[int]
    homes: NDArray[np.intp]
    signs: Signs


def add(chunks: list[int]) -> None:
    """Chunks that are hidden or have no vector yet, and indexes without cells, are passed over."""
    grouped = f"SELECT index_id, partition_id, array_agg(c.id) {_SKETCHED} GROUP BY 1, 2"
    for index, partition, ids in execute(grouped, [chunks]):
        known = cells.load(current_workspace(), partition)
        assert known, "A partition is replaced only under the lock that the caller holds."
        file(index, draw(known, ids))


def draw(known: cells.Cells, chunks: list[int]) -> Drawn:
    found, vectors = vectors_of(chunks, len(known.centre))
    return Drawn(found, known.homes(vectors), known.signs(vectors))


def vectors_of(chunks: list[int], width: int = 0) -> tuple[list[int], Vectors]:
    """Of those that still exist."""
    asked = "SELECT id, halfvec_send(embedding) FROM search_chunk WHERE id = ANY (%s::bigint[])"
    sent = dict(execute(asked, [chunks]))
    return list(sent), from_sent(sent.values()) if sent else np.empty((0, width), np.float32)


def file(index: int, drawn: Drawn) -> None:
    """Under the audiences that the chunks have now."""
    rows = {chunk: row for row, chunk in enumerate(drawn.chunks)}
    homes, signs = drawn.homes.tolist(), as_varbits(drawn.signs)
    members = defaultdict(list)
    placed = f"SELECT c.id, audience_id, number {_SKETCHED}"
    for chunk, audience, number in execute(placed, [drawn.chunks]):
        for cell in set(homes[rows[chunk]]):
            members[cell, audience].append((number, signs[rows[chunk]]))
    sketches = [
        {
            "cell": cell,
            "audience": audience,
            "numbers": [number for number, _ in entries],
            "signs": [bits for _, bits in entries],
        }
        for (cell, audience), entries in members.items()
    ]
    execute(_ADD, [index, orjson.dumps(sketches).decode()])


def remove(chunks: list[int]) -> None:
    grouped = f"SELECT index_id, audience_id, array_agg(number) {_SKETCHED} GROUP BY 1, 2"
    for index, audience, numbers in execute(grouped, [chunks]):
        execute(_REMOVE, {"index": index, "audience": audience, "numbers": numbers}, prepare=False)
