-- The chunks that a filter lets through or, if it lets most through, the fewer that it leaves out.
sifted AS MATERIALIZED (
    SELECT id, ({conditions}) IS TRUE AS passes FROM search_document d
    WHERE d.audience_id = ANY (ARRAY(SELECT audience_id FROM scope)) {in_documents}
),
side AS MATERIALIZED (
    SELECT {may_invert} AND 2 * count(*) FILTER (WHERE passes) > count(*) AS is_inverted FROM sifted
),
filtered AS MATERIALIZED (
    SELECT c.number
    FROM sifted d, LATERAL (
        SELECT number, index_id FROM search_chunk WHERE document_id = d.id OFFSET 0
    ) c
    WHERE d.passes <> (SELECT is_inverted FROM side) AND c.index_id = %(index)s
)
