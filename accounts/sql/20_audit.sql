REVOKE UPDATE, DELETE ON accounts_auditevent, accounts_exposure FROM :application;

CREATE POLICY own_deeds ON accounts_auditevent FOR INSERT
WITH CHECK (actor = (SELECT current_member()));
CREATE POLICY own_deeds ON accounts_exposure FOR INSERT
WITH CHECK (member = (SELECT current_member()));

CREATE POLICY admins_read ON accounts_auditevent FOR SELECT USING ((SELECT is_admin()));
CREATE POLICY admins_read ON accounts_exposure FOR SELECT USING ((SELECT is_admin()));

-- The one way that entries go. The table's own constraint keeps the period from being short.
CREATE FUNCTION expire_audit() RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = public, pg_temp AS $$
    DELETE FROM accounts_auditevent USING accounts_workspace w
    WHERE workspace_id = w.id AND accounts_auditevent.created_at < now() - w.audit_days * interval '1 day';
    DELETE FROM accounts_exposure USING accounts_workspace w
    WHERE workspace_id = w.id AND accounts_exposure.created_at < now() - w.audit_days * interval '1 day';
$$;
