-- Passages with all the quoted phrases and identifiers. An embedding cannot tell ticket 9087 from
-- ticket 9078, so without this list the wrong one would often win.
exact_list AS (
    SELECT number, score FROM (
        SELECT number, score FROM matches WHERE exact_terms = %(exact_terms)s
        ORDER BY score DESC, number OFFSET 0
    ) likely
    WHERE (
        SELECT lexemes @@ %(exact)s::tsquery FROM search_chunk c
        WHERE index_id = %(index)s AND c.number = likely.number
    )
    LIMIT %(depth)s
)
