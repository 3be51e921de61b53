-- Learned sparse terms, in the same postings as words. An entry's count is its weight, scaled.
sparse_list AS (
    SELECT (entry >> 32)::int AS number, sum(weight * (entry & 65535)) AS score FROM (
        SELECT weight, entry FROM (
            SELECT weight, unnest(entries) AS entry FROM (
                SELECT weight, entries
                FROM unnest(%(expansion)s::text[], %(expansion_weights)s::float8[]) AS asked (term, weight),
                LATERAL (
                    SELECT tier, block, audience, entries FROM search_posting
                    WHERE index_id = %(index)s AND term = asked.term COLLATE "C" {in_scope}
                    OFFSET 0
                ) p
                ORDER BY weight * tier DESC, term, tier, block, audience OFFSET 0
            ) ordered
        ) unpacked
        WHERE true {entry_filtered}
        LIMIT %(expansion_budget)s
    ) entries
    GROUP BY 1 ORDER BY score DESC, number LIMIT %(depth)s
)
