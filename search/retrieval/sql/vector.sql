-- Someone who may read little gets an exact scan. Otherwise cells are visited, nearest first,
-- until enough readable sketches have been seen, however far that is; the best are then measured.
vector_plan AS MATERIALIZED (
    SELECT centre IS NULL OR coalesce(({eligible_count}), 0) <= %(exact_scan_limit)s AS is_exact,
           %(vector)s::halfvec - centre AS centred
    FROM search_index WHERE id = %(index)s
),
sketched AS (
    SELECT number, signs FROM (
        SELECT unnest(s.numbers) AS number, unnest(s.signs) AS signs
        FROM unnest(nearest_cells(%(index)s, (SELECT centred FROM vector_plan))) AS nearest (cell),
        LATERAL (
            SELECT numbers, signs FROM search_sketch
            WHERE index_id = %(index)s AND cell = nearest.cell {in_scope}
            OFFSET 0
        ) s
    ) unpacked
    WHERE true {number_filtered}
    LIMIT (SELECT %(sketch_budget)s * ceil(sqrt(chunks)) FROM corpus)
),
measured AS (
    SELECT * FROM ({eligible_chunks}) eligible WHERE (SELECT is_exact FROM vector_plan)
    UNION ALL
    SELECT c.* FROM (
        SELECT number FROM sketched
        ORDER BY signs <~> (SELECT binary_quantize(centred) FROM vector_plan), number
        LIMIT %(depth)s + %(spare_sketches)s
    ) likely,
    LATERAL (
        SELECT number, embedding FROM search_chunk
        WHERE index_id = %(index)s AND number = likely.number OFFSET 0
    ) c
    WHERE NOT (SELECT is_exact FROM vector_plan)
),
vector_list AS (
    SELECT number, -(embedding <#> %(vector)s::halfvec) AS score FROM measured
    WHERE embedding IS NOT NULL
    ORDER BY score DESC, number LIMIT %(depth)s
)
