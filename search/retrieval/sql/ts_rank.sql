-- BM25's candidates that hold every word, by how close together they hold them.
ts_rank_list AS (
    SELECT number, closeness AS score FROM candidates WHERE closeness IS NOT NULL
    ORDER BY closeness DESC, number LIMIT %(depth)s
)
