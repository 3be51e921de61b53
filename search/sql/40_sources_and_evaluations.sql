-- A source reads with the server's own reach, so it takes an admin who manages the collection.
CREATE POLICY keepers ON search_source
USING ((SELECT is_admin()) AND collection_id IN (SELECT managed_collections()));

CREATE POLICY own ON search_questionset USING (member_id = (SELECT current_member()));
CREATE POLICY own ON search_evaluation
USING (EXISTS (SELECT FROM search_questionset s WHERE s.id = question_set_id));

-- For the scheduler: what is waiting, and nothing about it.
CREATE FUNCTION due_sources() RETURNS TABLE (workspace uuid, source uuid)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp
AS 'SELECT workspace_id, id FROM search_source WHERE greatest(due_at, leased_until) <= now()';

CREATE FUNCTION due_evaluations() RETURNS TABLE (workspace uuid, evaluation uuid)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT workspace_id, id FROM search_evaluation
    WHERE status IN ('queued', 'processing') AND leased_until <= now()
$$;
