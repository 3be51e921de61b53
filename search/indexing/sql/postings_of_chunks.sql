SELECT c.workspace_id, c.index_id, t.lexeme COLLATE "C" AS term, c.audience_id AS audience,
       posting_tier(cardinality(t.positions)) AS tier, posting_block(c.number) AS block,
       count(*) AS size,
       array_agg((c.number::bigint << 32) | (c.length::bigint << 16) | cardinality(t.positions)) AS entries
FROM search_chunk c, unnest(c.lexemes) t
WHERE c.id = ANY (%(chunks)s::bigint[])
GROUP BY 3, 5, 6, 4, 2, 1
