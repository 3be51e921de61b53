-- Members only read these. Actions check the actor and then write as the workspace's worker,
-- because a document never changes without its chunks and postings.

CREATE POLICY readers ON search_document FOR SELECT
USING (trashed_at IS NULL AND audience_id IN (SELECT readable_audiences()));
CREATE POLICY managers ON search_document FOR SELECT
USING (collection_id IN (SELECT managed_collections()));

-- What was taken out of a document is not for its readers: they see only the live version.
CREATE POLICY readers ON search_version FOR SELECT USING (
    EXISTS (
        SELECT FROM search_document d
        WHERE d.id = document_id AND (
            d.live_version_id = search_version.id
            OR d.collection_id IN (SELECT managed_collections())
        )
    )
);
CREATE POLICY readers ON search_versiontext FOR SELECT
USING (EXISTS (SELECT FROM search_version v WHERE v.id = version_id));

-- For the scheduler: where work is waiting, and nothing about it.
CREATE FUNCTION due_work() RETURNS TABLE (workspace uuid, stage text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp
AS 'SELECT DISTINCT workspace_id, stage::text FROM search_job WHERE due_at <= now()';

-- A queue is all dead rows soon after an import, however small it looks to autovacuum.
ALTER TABLE search_job SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
