"""The vector index: each readable, embedded chunk's sign bits, filed under two cells."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

import orjson

from accounts.database import execute
from accounts.tenancy import current_workspace
from search.indexing import cells
from search.vectors import Vectors, from_sent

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


def add(chunks: list[int]) -> None:
    """Chunks that are hidden or have no vector yet, and indexes without cells, are passed over."""
    by_index = defaultdict(list)
    columns = "index_id, partition_id, audience_id, number, halfvec_send(embedding)"
    for index, partition, *row in execute(f"SELECT {columns} {_SKETCHED}", [chunks]):
        by_index[index, partition].append(row)
    for (index, partition), rows in by_index.items():
        audiences, numbers, vectors = zip(*rows, strict=True)
        _file(index, partition, audiences, numbers, from_sent(vectors))


def remove(chunks: list[int]) -> None:
    grouped = f"SELECT index_id, audience_id, array_agg(number) {_SKETCHED} GROUP BY 1, 2"
    for index, audience, numbers in execute(grouped, [chunks]):
        execute(_REMOVE, {"index": index, "audience": audience, "numbers": numbers}, prepare=False)


def _file(
    index: int, partition: UUID, audiences: Sequence[int], numbers: Sequence[int], vectors: Vectors
) -> None:
    known = cells.load(current_workspace(), partition)
    assert known, "A partition is replaced only under the lock that the caller holds."
    signs, members = known.signs(vectors), defaultdict(list)
    for row, homes in enumerate(known.homes(vectors).tolist()):
        for cell in set(homes):
            members[cell, audiences[row]].append(row)
    sketches = [
        {
            "cell": cell,
            "audience": audience,
            "numbers": [numbers[row] for row in rows],
            "signs": [signs[row] for row in rows],
        }
        for (cell, audience), rows in members.items()
    ]
    execute(_ADD, [index, orjson.dumps(sketches).decode()])
