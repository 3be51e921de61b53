-- Totals over every workspace, and nothing about any one.
CREATE FUNCTION installation_figures() RETURNS TABLE (name text, about text, value float8)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    VALUES
    ('workspaces', 'Workspaces.', (SELECT count(*)::float8 FROM accounts_workspace)),
    ('passages', 'Searchable passages.',
     (SELECT coalesce(sum(chunks), 0) FROM search_tally JOIN search_index i ON i.id = index_id WHERE is_live)),
    ('failed_documents', 'Documents that could not be read.',
     (SELECT count(*) FROM search_document WHERE status = 'failed' AND trashed_at IS NULL)),
    ('jobs', 'Documents still to be indexed.', (SELECT count(*) FROM search_job)),
    ('oldest_job_seconds', 'How long the oldest job has been due.',
     (SELECT greatest(extract(epoch FROM now() - min(due_at)), 0) FROM search_job)),
    ('database_bytes', 'The size of the database.', pg_database_size(current_database()))
$$;
