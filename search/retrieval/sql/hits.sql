SELECT c.document_id, c.version_id, d.external_id, d.title, c.heading, c.table_header, c.page,
       c.start, c."end", c.text, fused.score, d.collection_id, d.file_type, d.updated_at,
       fused.placings::text
FROM fused,
LATERAL (
    SELECT document_id, version_id, heading, table_header, page, start, "end", text
    FROM search_chunk WHERE index_id = %(index)s AND number = fused.number OFFSET 0
) c,
LATERAL (
    SELECT external_id, title, collection_id, file_type, updated_at
    FROM search_document WHERE id = c.document_id OFFSET 0
) d
ORDER BY fused.score DESC, fused.number
