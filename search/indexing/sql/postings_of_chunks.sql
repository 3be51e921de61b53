SELECT c.workspace_id, c.index_id, t.lexeme COLLATE "C" AS term, c.audience_id AS audience,
       t.tier, posting_block(c.number) AS block, count(*) AS size,
       array_agg((c.number::bigint << 32) | (c.length::bigint << 16) | t.count) AS entries
FROM search_chunk c, LATERAL (
    SELECT lexeme, cardinality(positions) AS count, posting_tier(cardinality(positions)) AS tier
    FROM unnest(c.lexemes)
    UNION ALL
    -- search.expansions keeps a learned term's weight as its one position.
    SELECT lexeme, positions[1], posting_tier(1 + positions[1] / 500) FROM unnest(c.expansion)
) t
WHERE c.id = ANY (%(chunks)s::bigint[])
GROUP BY 3, 5, 6, 4, 2, 1
