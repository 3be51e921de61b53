SELECT {columns}, fused.score, fused.placings::text
FROM fused,
LATERAL (
    SELECT id, document_id, version_id, heading, table_header, page, start, "end", text
    FROM search_chunk WHERE index_id = %(index)s AND number = fused.number OFFSET 0
) c,
LATERAL (
    SELECT external_id, title, collection_id, file_type, updated_at
    FROM search_document WHERE id = c.document_id OFFSET 0
) d
ORDER BY fused.score DESC, fused.number
