-- Someone who may read little gets an exact scan. Otherwise cells are visited, nearest first,
-- until enough readable sketches have been seen, however far that is; the best are then measured.
vector_plan AS MATERIALIZED (
    SELECT budget, CASE
        WHEN (partition_id = %(partition)s) IS NOT TRUE
          OR coalesce(({eligible_count}), 0) <= %(exact_scan_limit)s THEN 'exact'
        -- Whichever touches fewer: all the reader's sketches, or those on the way, hidden or not.
        WHEN 2 * chunks < budget * vectors_at_training / chunks THEN 'by audience'
        ELSE 'by cell'
    END AS way
    FROM search_index, corpus,
         LATERAL (SELECT %(fewest_sketches)s + %(sketch_budget)s * ceil(sqrt(chunks)) AS budget) _
    WHERE id = %(index)s
),
cell_order AS (
    SELECT array_agg(rank ORDER BY cell) AS ranks
    FROM unnest(%(cells)s::int[]) WITH ORDINALITY AS nearest (cell, rank)
),
visited AS (
    SELECT s.* FROM (SELECT unnest(%(cells)s::int[]) AS cell) nearest, LATERAL (
        SELECT numbers, signs FROM search_sketch
        WHERE index_id = %(index)s AND cell = nearest.cell {in_scope}
        OFFSET 0
    ) s
    WHERE (SELECT way = 'by cell' FROM vector_plan)
    UNION ALL (
        SELECT numbers, signs FROM scope, LATERAL (
            SELECT cell, numbers, signs FROM search_sketch
            WHERE index_id = %(index)s AND audience = scope.audience_id OFFSET 0
        ) s
        WHERE (SELECT way = 'by audience' FROM vector_plan)
        ORDER BY (SELECT ranks FROM cell_order)[cell + 1], audience_id OFFSET 0
    )
),
sketched AS (
    SELECT * FROM (SELECT unnest(numbers) AS number, unnest(signs) AS signs FROM visited) unpacked
    WHERE true {number_filtered}
    LIMIT (SELECT budget FROM vector_plan)
),
measured AS (
    SELECT * FROM ({eligible_chunks}) eligible WHERE (SELECT way = 'exact' FROM vector_plan)
    UNION ALL
    SELECT c.* FROM (
        SELECT DISTINCT number FROM (
            SELECT number FROM sketched
            ORDER BY (signs <~> %(signs_0)s::varbit) + (signs <~> %(signs_1)s::varbit)
                   + (signs <~> %(signs_2)s::varbit) + (signs <~> %(signs_3)s::varbit)
                   + (signs <~> %(signs_4)s::varbit), number
            -- The fewer there are, the more of them are met in both of their cells.
            LIMIT (SELECT 2 * %(depth)s + ceil(%(spare_sketches)s * (1 + 10000 / (chunks + 2500))) FROM corpus)
        ) twice_over
    ) likely,
    LATERAL (
        SELECT number, embedding FROM search_chunk
        WHERE index_id = %(index)s AND number = likely.number OFFSET 0
    ) c
),
vector_list AS (
    SELECT number, -(embedding <#> %(vector)s::halfvec) AS score FROM measured
    WHERE embedding IS NOT NULL
    ORDER BY score DESC, number LIMIT %(depth)s
)
