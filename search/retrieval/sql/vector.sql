-- Someone who may read little gets an exact scan. Otherwise cells are visited, nearest first,
-- until enough readable sketches have been seen, however far that is; the best are then measured.
vector_plan AS MATERIALIZED (
    SELECT centre IS NULL OR coalesce(({eligible_count}), 0) <= %(exact_scan_limit)s AS is_exact,
           -- A query lies less far toward the passages' centre than they do themselves.
           %(vector)s::halfvec - centre * array_fill(0.65, ARRAY[vector_dims(%(vector)s::halfvec)])::halfvec AS centred
    FROM search_index WHERE id = %(index)s
),
-- The query's signs at five thresholds. Summed, their distances weigh its strong dimensions most.
query_signs AS MATERIALIZED (
    SELECT array_agg(binary_quantize(centred + array_fill(
        level * l2_norm(centred) / sqrt(vector_dims(centred)), ARRAY[vector_dims(centred)]
    )::halfvec)) AS at
    FROM vector_plan, unnest(ARRAY[-1.3, -0.6, 0, 0.6, 1.3]::float8[]) AS level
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
    LIMIT (SELECT %(fewest_sketches)s + %(sketch_budget)s * ceil(sqrt(chunks)) FROM corpus)
),
measured AS (
    SELECT * FROM ({eligible_chunks}) eligible WHERE (SELECT is_exact FROM vector_plan)
    UNION ALL
    SELECT c.* FROM (
        SELECT number FROM sketched
        ORDER BY (signs <~> (SELECT at[1] FROM query_signs)) + (signs <~> (SELECT at[2] FROM query_signs))
               + (signs <~> (SELECT at[3] FROM query_signs)) + (signs <~> (SELECT at[4] FROM query_signs))
               + (signs <~> (SELECT at[5] FROM query_signs)), number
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
