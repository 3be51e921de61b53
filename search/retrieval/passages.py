"""Passages that are looked up, not searched for. Postgres leaves out the unreadable ones."""

from collections.abc import Iterable

from accounts.database import execute
from search.retrieval.hits import COLUMNS, Hit

_PASSAGES = f"""
    SELECT {COLUMNS}, 0::float8 FROM search_chunk c JOIN search_document d ON d.id = c.document_id
    WHERE c.id = ANY (%s::bigint[])
"""
_FOLLOWING = """
    SELECT (SELECT id FROM search_chunk
            WHERE (index_id, number, version_id) = (c.index_id, c.number + 1, c.version_id))
    FROM search_chunk c WHERE c.id = %s
"""


def passages_with_ids(chunks: Iterable[int]) -> dict[int, Hit]:
    return {row[0]: Hit(*row) for row in execute(_PASSAGES, [list(chunks)])}


def passage_after(hit: Hit) -> Hit | None:
    following = [chunk for (chunk,) in execute(_FOLLOWING, [hit.chunk]) if chunk]
    return next(iter(passages_with_ids(following).values()), None)
