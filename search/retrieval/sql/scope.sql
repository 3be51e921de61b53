-- Row-level security leaves only the asker's tallies, so BM25's statistics are the asker's own.
scope AS MATERIALIZED (
    SELECT audience_id, chunks, length FROM search_tally
    WHERE index_id = %(index)s {in_collections}
),
corpus AS MATERIALIZED (
    SELECT sum(chunks)::float8 AS chunks,
           %(k1)s::float8 * (1 - %(b)s::float8) AS floor,
           %(k1)s::float8 * %(b)s::float8 * sum(chunks)::float8 / greatest(sum(length), 1)::float8 AS slope
    FROM scope
)
