filtered AS MATERIALIZED (
    SELECT c.number
    FROM search_document d, LATERAL (
        SELECT number, index_id FROM search_chunk WHERE document_id = d.id OFFSET 0
    ) c
    WHERE d.audience_id = ANY (ARRAY(SELECT audience_id FROM scope)) AND {conditions}
      AND c.index_id = %(index)s
)
