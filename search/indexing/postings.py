"""The keyword index, derived from chunks' tsvectors."""

from accounts.database import execute, read_sql

_POSTINGS = read_sql(__package__, "postings_of_chunks")

_ADD = f"""
    INSERT INTO search_posting AS p
        (workspace_id, index_id, term, audience, tier, block, size, entries)
    {_POSTINGS}
    ON CONFLICT (index_id, term, audience, tier, block)
    DO UPDATE SET size = p.size + excluded.size, entries = p.entries || excluded.entries
"""
_REMOVE = f"""
    MERGE INTO search_posting p USING ({_POSTINGS}) gone
    ON (p.index_id, p.term, p.audience, p.tier, p.block)
       = (gone.index_id, gone.term, gone.audience, gone.tier, gone.block)
    WHEN MATCHED AND p.size = gone.size THEN DELETE
    WHEN MATCHED THEN UPDATE SET
        size = p.size - gone.size,
        entries = ARRAY(SELECT unnest(p.entries) EXCEPT SELECT unnest(gone.entries))
"""
_TALLY = """
    MERGE INTO search_tally t USING (
        SELECT workspace_id, index_id, audience_id,
               %(sign)s * count(*) AS chunks, %(sign)s * sum(length) AS length
        FROM search_chunk WHERE id = ANY (%(chunks)s::bigint[]) GROUP BY 1, 2, 3
    ) change ON (t.index_id, t.audience_id) = (change.index_id, change.audience_id)
    WHEN MATCHED AND t.chunks + change.chunks = 0 THEN DELETE
    WHEN MATCHED THEN
        UPDATE SET chunks = t.chunks + change.chunks, length = t.length + change.length
    WHEN NOT MATCHED THEN INSERT (workspace_id, index_id, audience_id, chunks, length)
        VALUES (change.workspace_id, change.index_id, change.audience_id,
                change.chunks, change.length)
"""


def add(chunks: list[int]) -> None:
    execute(_ADD, {"chunks": chunks})
    execute(_TALLY, {"chunks": chunks, "sign": 1})


def remove(chunks: list[int]) -> None:
    execute(_REMOVE, {"chunks": chunks}, prepare=False)
    execute(_TALLY, {"chunks": chunks, "sign": -1})
