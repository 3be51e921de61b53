-- Every fusion method. Ties go to the chunk that was indexed first.
ranked AS (
    SELECT list, weight, number, score, row_number() OVER by_score AS rank,
           CASE WHEN %(fusion)s = 'score' THEN CASE %(normalisation)s
               WHEN 'min_max' THEN greatest(0.001, coalesce(
                   (score - min(score) OVER whole) / nullif(max(score) OVER whole - min(score) OVER whole, 0), 1))
               WHEN 'z_score' THEN greatest(0.001, coalesce(
                   (score - avg(score) OVER whole) / nullif(stddev_samp(score) OVER whole, 0), 1))
               WHEN 'l2' THEN coalesce(score / nullif(sqrt(sum(score * score) OVER whole), 0), 0)
               ELSE score
           END END AS normal
    FROM ({lists}) listed
    WINDOW by_score AS (PARTITION BY list ORDER BY score DESC, number),
           whole AS (by_score ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
),
fused AS (
    SELECT number, json_object_agg(list, ARRAY[rank, score]) AS placings, coalesce(CASE
        WHEN %(fusion)s = 'rrf' THEN sum(weight / (%(k)s + rank))
        WHEN %(mean)s = 'arithmetic' THEN sum(weight * normal)
        WHEN %(mean)s = 'geometric' THEN
            exp(sum(weight * ln(normal)) FILTER (WHERE normal > 0) / sum(weight) FILTER (WHERE normal > 0))
        ELSE sum(weight) FILTER (WHERE normal > 0) / sum(weight / normal) FILTER (WHERE normal > 0)
    END, 0) AS score
    FROM ranked GROUP BY number
    ORDER BY score DESC, number LIMIT %(limit)s
)
