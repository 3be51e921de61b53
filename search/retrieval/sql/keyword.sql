-- BM25. Postings are read in order of what they can add to a score, up to a budget. If that
-- leaves some unread, the best candidates are scored again, exactly, from their tsvectors.
tiers AS MATERIALIZED (
    SELECT asked.*, t.* FROM unnest(%(terms)s::text[], %(repeats)s::int[], %(is_exact)s::int[])
        AS asked (term, repeats, is_exact),
    LATERAL (
        SELECT tier, sum(size)::int AS size FROM search_posting
        WHERE index_id = %(index)s AND term = asked.term COLLATE "C" {in_scope}
        GROUP BY tier
    ) t
),
terms AS MATERIALIZED (
    SELECT term, sum(size) AS holders,
           min(repeats) * ln(1 + ((SELECT chunks FROM corpus) - sum(size) + 0.5::float8) / (sum(size) + 0.5::float8)) AS idf
    FROM tiers GROUP BY term
),
entries AS (
    SELECT idf, is_exact, entry FROM (
        SELECT idf, is_exact, unnest(entries) AS entry FROM (
            SELECT term, tier, idf, is_exact FROM tiers JOIN terms USING (term)
            ORDER BY is_exact DESC, idf * tier / (tier + %(k1)s::float8) DESC, term, tier
            OFFSET 0
        ) ordered,
        LATERAL (
            SELECT entries FROM search_posting
            WHERE index_id = %(index)s AND term = ordered.term COLLATE "C" AND tier = ordered.tier {in_scope}
            ORDER BY audience, block OFFSET 0
        ) p
    ) unpacked
    WHERE true {entry_filtered}
    LIMIT %(postings_budget)s
),
matches AS (
    SELECT (entry >> 32)::int AS number, sum(is_exact) AS exact_terms,
           sum(bm25(idf, entry & 65535, (entry >> 16) & 65535, (SELECT floor FROM corpus), (SELECT slope FROM corpus))) AS score
    FROM entries GROUP BY 1
),
reading AS MATERIALIZED (
    SELECT coalesce(sum(holders), 0) <= %(postings_budget)s AS is_complete,
           array_agg(term) AS terms, array_agg(idf) AS idfs
    FROM terms
),
candidates AS MATERIALIZED (
    SELECT best.number,
           CASE WHEN c.lexemes @@ %(every_word)s::tsquery
               THEN ts_rank(c.lexemes, %(every_word)s::tsquery)::float8 END AS closeness,
           CASE WHEN (SELECT is_complete FROM reading) THEN best.score ELSE (
               SELECT sum(bm25(
                   (SELECT idfs FROM reading)[array_position((SELECT terms FROM reading), lexeme)],
                   cardinality(positions), c.length, (SELECT floor FROM corpus), (SELECT slope FROM corpus)
               ))
               FROM unnest(ts_filter(setweight(c.lexemes, 'A', (SELECT terms FROM reading)), '{{a}}'))
           ) END AS score
    FROM (
        SELECT number, score FROM matches ORDER BY score DESC, number
        LIMIT (SELECT CASE WHEN is_complete THEN %(depth)s ELSE %(depth)s + %(spare_candidates)s END FROM reading)
    ) best,
    LATERAL (
        SELECT lexemes, length FROM search_chunk
        WHERE index_id = %(index)s AND number = best.number OFFSET 0
    ) c
),
keyword_list AS (
    SELECT number, score FROM candidates ORDER BY score DESC, number LIMIT %(depth)s
)
