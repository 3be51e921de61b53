-- Who may read what. Being an admin is absent from the first two on purpose: admins decide who
-- reads a collection, and read it only by a grant like anyone's.

CREATE FUNCTION managed_collections() RETURNS SETOF uuid
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp ROWS 10 AS $$
DECLARE
    me uuid := current_member();
BEGIN
    RETURN QUERY
    SELECT collection_id FROM search_manager WHERE member_id = me
    UNION ALL
    SELECT collection_id FROM accounts_groupmember m JOIN search_manager USING (group_id)
    WHERE m.member_id = me;
END $$;

-- Every table in a statement asks, so the answer is remembered until that statement ends.
CREATE FUNCTION readable_audience_ids() RETURNS bigint[]
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    me uuid := current_member();
    occasion text := concat(me, statement_timestamp());
BEGIN
    IF current_setting('citewell.occasion', true) IS DISTINCT FROM occasion THEN
        PERFORM set_config('citewell.occasion', occasion, true), set_config('citewell.audiences', ARRAY(
            SELECT a.id FROM accounts_member m JOIN search_audience a USING (workspace_id)
            WHERE m.id = me AND a.everyone
            UNION ALL
            SELECT audience_id FROM search_reader WHERE member_id = me
            UNION ALL
            SELECT audience_id FROM accounts_groupmember m JOIN search_reader USING (group_id)
            WHERE m.member_id = me
            UNION ALL
            SELECT id FROM search_audience
            WHERE collection_id = ANY (ARRAY(SELECT managed_collections()))
        )::text, true);
    END IF;
    RETURN current_setting('citewell.audiences');
END $$;

CREATE FUNCTION readable_audiences() RETURNS SETOF bigint LANGUAGE sql STABLE
AS 'SELECT unnest(readable_audience_ids())';

-- A collection shows to its readers, and to anyone who may read a document in it.
CREATE FUNCTION visible_collections() RETURNS SETOF uuid
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp ROWS 10 AS $$
BEGIN
    RETURN QUERY
    SELECT collection_id FROM search_audience a
    WHERE id = ANY (ARRAY(SELECT readable_audiences())) AND (
        restriction = ''
        OR EXISTS (SELECT FROM search_document WHERE audience_id = a.id AND trashed_at IS NULL)
    );
END $$;

CREATE FUNCTION shareable_collections() RETURNS SETOF uuid LANGUAGE sql STABLE ROWS 10 AS $$
    SELECT managed_collections() UNION SELECT id FROM search_collection WHERE (SELECT is_admin())
$$;

CREATE POLICY readers ON search_collection FOR SELECT
USING (id IN (SELECT visible_collections()));
CREATE POLICY sharers ON search_collection
USING ((SELECT is_admin()) OR id IN (SELECT managed_collections()));

CREATE POLICY readers ON search_audience FOR SELECT USING (id IN (SELECT readable_audiences()));
CREATE POLICY sharers ON search_audience USING (collection_id IN (SELECT shareable_collections()));
CREATE POLICY sharers ON search_manager USING (collection_id IN (SELECT shareable_collections()));
CREATE POLICY sharers ON search_reader USING (
    EXISTS (
        SELECT FROM search_audience a
        WHERE a.id = audience_id AND a.collection_id IN (SELECT shareable_collections())
    )
);
