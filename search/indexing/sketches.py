"""The vector index: each readable, embedded chunk's sign bits, filed under its nearest cell."""

from collections import defaultdict

import numpy as np
import orjson

from accounts.database import execute
from search.vectors import Vectors, from_sent

_ADD = """
    INSERT INTO search_sketch AS s (workspace_id, index_id, cell, audience, numbers, signs)
    SELECT (SELECT current_workspace()), %s, new.*
    FROM json_to_recordset(%s) AS new (cell int, audience bigint, numbers int[], signs varbit[])
    ON CONFLICT (index_id, cell, audience)
    DO UPDATE SET numbers = s.numbers || excluded.numbers, signs = s.signs || excluded.signs
"""
# Which cell a chunk went to is not kept, so its audience's cells are searched for its number.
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
    FROM search_chunk c WHERE id = ANY (%s::bigint[]) AND audience_id IS NOT NULL
    AND embedding IS NOT NULL AND (SELECT centre IS NOT NULL FROM search_index WHERE id = index_id)
"""


def add(chunks: list[int]) -> None:
    """Chunks that are hidden or have no vector yet, and indexes without cells, are passed over."""
    by_index = defaultdict(list)
    columns = "index_id, audience_id, number, halfvec_send(embedding)"
    for index, *row in execute(f"SELECT {columns} {_SKETCHED}", [chunks]):
        by_index[index].append(row)
    for index, rows in by_index.items():
        audiences, numbers, vectors = zip(*rows, strict=True)
        _file(index, audiences, numbers, from_sent(vectors))


def remove(chunks: list[int]) -> None:
    grouped = f"SELECT index_id, audience_id, array_agg(number) {_SKETCHED} GROUP BY 1, 2"
    for index, audience, numbers in execute(grouped, [chunks]):
        execute(_REMOVE, {"index": index, "audience": audience, "numbers": numbers}, prepare=False)


def _file(
    index: int, audiences: tuple[int, ...], numbers: tuple[int, ...], vectors: Vectors
) -> None:
    [centre] = from_sent(
        execute("SELECT halfvec_send(centre) FROM search_index WHERE id = %s", [index])[0]
    )
    cells = execute(
        "SELECT halfvec_send(centroid) FROM search_cell WHERE index_id = %s ORDER BY number",
        [index],
    )
    centred = vectors - centre
    nearest = (centred @ from_sent(centroid for (centroid,) in cells).T).argmax(axis=1)
    digits = (centred > 0).astype(np.uint8) + np.uint8(ord("0"))

    members = defaultdict(list)
    for row, key in enumerate(zip(nearest.tolist(), audiences, strict=True)):
        members[key].append(row)
    sketches = [
        {
            "cell": cell,
            "audience": audience,
            "numbers": [numbers[row] for row in rows],
            "signs": [digits[row].tobytes().decode() for row in rows],
        }
        for (cell, audience), rows in members.items()
    ]
    execute(_ADD, [index, orjson.dumps(sketches).decode()])
