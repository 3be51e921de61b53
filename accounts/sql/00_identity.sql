-- Who is asking. A transaction sets citewell.member or citewell.worker, and Postgres works out
-- the rest. Policies call these in a sub-select, so that they run once and not once a row.
-- A setting that was once local reads '' afterwards, not NULL.

CREATE FUNCTION current_member() RETURNS uuid LANGUAGE sql STABLE
RETURN NULLIF(current_setting('citewell.member', true), '')::uuid;

CREATE FUNCTION is_worker() RETURNS boolean LANGUAGE sql STABLE
RETURN coalesce(current_setting('citewell.worker', true), '') <> '';

CREATE FUNCTION current_workspace() RETURNS uuid
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    IF is_worker() THEN
        RETURN current_setting('citewell.worker')::uuid;
    END IF;
    RETURN (SELECT workspace_id FROM accounts_member WHERE id = current_member() AND is_active);
END $$;

CREATE FUNCTION is_admin() RETURNS boolean
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    RETURN EXISTS (SELECT FROM accounts_member WHERE id = current_member() AND is_admin);
END $$;

-- The few look-ups that come before anyone is known.

CREATE FUNCTION all_workspaces() RETURNS SETOF uuid
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp
AS 'SELECT id FROM accounts_workspace ORDER BY created_at';

CREATE FUNCTION workspace_with_slug(wanted text) RETURNS uuid
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp
AS 'SELECT id FROM accounts_workspace WHERE slug = wanted';

CREATE FUNCTION memberships_of(person uuid, since timestamptz, signed_on jsonb)
RETURNS TABLE (member json, workspace json)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    RETURN QUERY SELECT to_json(m), to_json(w)
    FROM accounts_member m JOIN accounts_workspace w ON w.id = m.workspace_id
    LEFT JOIN accounts_signon provider ON provider.workspace_id = w.id
    WHERE m.is_active AND (
        m.id = ANY (ARRAY(SELECT jsonb_object_keys(signed_on)::uuid)) AND m.subject <> ''
        AND to_timestamp((signed_on -> m.id::text)::float8)
            > greatest(m.deactivated_at, provider.trusted_since)
        OR m.user_id = person AND coalesce(m.deactivated_at < since, true)
        AND provider.is_required IS NOT TRUE
    )
    ORDER BY w.name;
END $$;

CREATE FUNCTION use_key(presented text) RETURNS TABLE (member json, api_key json)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
    used accounts_apikey;
BEGIN
    SELECT * INTO used FROM accounts_apikey
    WHERE digest = presented AND (expires_at IS NULL OR expires_at > now());
    RETURN QUERY SELECT to_json(m), to_json(used)
    FROM accounts_member m WHERE m.id = used.member_id AND m.is_active;
    -- To the minute, so that a busy key costs no write for each request.
    IF FOUND AND coalesce(used.last_used_at < now() - interval '1 minute', true) THEN
        UPDATE accounts_apikey SET last_used_at = now() WHERE id = used.id;
    END IF;
END $$;
