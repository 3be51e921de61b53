"""Puts the files in sql/ together into the one statement that a search runs.

Only text from this module and from `Filters` goes into it; what was asked goes in as parameters.
`OFFSET 0` keeps a subquery a look-up for each outer row, so that one prepared plan suits a
workspace of any size.
"""

from functools import cache

from accounts.database import read_sql
from search.retrieval.filters import NAMED_DOCUMENTS
from search.retrieval.hits import COLUMNS

_IN_COLLECTIONS = """AND audience_id IN (
    SELECT id FROM search_audience WHERE collection_id = ANY (%(collections)s::uuid[]))"""
_IN_SCOPE = "AND (audience IN (SELECT audience_id FROM scope)) IS TRUE"
_INVERTED = "(SELECT is_inverted FROM side)"
_FILTERED = f"AND ({{}} IN (SELECT number FROM filtered)) <> {_INVERTED}"
_CHUNKS = """SELECT c.* FROM {} e, LATERAL (
    SELECT number, embedding FROM search_chunk WHERE index_id = %(index)s AND {} OFFSET 0) c"""
_READABLE = _CHUNKS.format("scope", "audience_id = e.audience_id")
_READABLE_COUNT = "SELECT chunks FROM corpus"
_PASSING = f"""{_CHUNKS.format("filtered", "number = e.number")} WHERE NOT {_INVERTED}
    UNION ALL {_READABLE} WHERE {_INVERTED} {_FILTERED.format("number")}"""
_PASSING_COUNT = f"""SELECT CASE WHEN {_INVERTED} THEN ({_READABLE_COUNT}) - count(*)
    ELSE count(*) END FROM filtered"""
_GIVEN_LISTS = """SELECT e ->> 0 AS list, (e -> 1)::float8 AS weight, (e -> 2)::int AS number,
    (e -> 3)::float8 AS score FROM jsonb_array_elements(%(entries)s::jsonb) e"""
FUSION_ALONE = (f"WITH\n{read_sql(__package__, 'fusion')} SELECT number, score FROM fused").format(
    lists=_GIVEN_LISTS
)


@cache
def statement(lists: tuple[str, ...], by_collection: bool, conditions: tuple[str, ...]) -> str:
    """`lists` are among keyword, ts_rank, exact, sparse and vector."""
    blanks = {
        "columns": COLUMNS,
        "in_collections": _IN_COLLECTIONS if by_collection else "",
        "in_scope": _IN_SCOPE if by_collection else "",
        "conditions": " AND ".join(conditions),
        # Named documents are looked up, so that the others are never read.
        "in_documents": f"AND {NAMED_DOCUMENTS}" if NAMED_DOCUMENTS in conditions else "",
        "may_invert": str(NAMED_DOCUMENTS not in conditions),
        "entry_filtered": _FILTERED.format("(entry >> 32)::int") if conditions else "",
        "number_filtered": _FILTERED.format("number") if conditions else "",
        "eligible_count": _PASSING_COUNT if conditions else _READABLE_COUNT,
        "eligible_chunks": _PASSING if conditions else _READABLE,
        "lists": " UNION ALL ".join(
            f"SELECT '{name}' AS list, %({name}_weight)s::float8 AS weight, * FROM {name}_list"
            for name in lists
        ),
    }
    # The other text lists choose among BM25's matches.
    needed = ["keyword", *lists] if {"ts_rank", "exact"} & set(lists) else lists
    parts = ["scope", *(["filtered"] if conditions else []), *dict.fromkeys(needed), "fusion"]
    steps = ",\n".join(read_sql(__package__, part) for part in parts)
    return f"WITH\n{steps}\n{read_sql(__package__, 'hits')}".format_map(blanks)
