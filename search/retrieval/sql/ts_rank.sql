-- BM25's candidates that hold every word, by how close together they hold them.
ts_rank_list AS (
    SELECT number, (
        SELECT ts_rank(lexemes, %(every_word)s::tsquery)::float8 FROM search_chunk c
        WHERE index_id = %(index)s AND c.number = candidates.number
    ) AS score
    FROM candidates WHERE holds_every_word
    ORDER BY score DESC, number LIMIT %(depth)s
)
