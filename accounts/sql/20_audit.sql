REVOKE UPDATE, DELETE ON accounts_auditevent, accounts_exposure FROM :application;

CREATE POLICY own_deeds ON accounts_auditevent FOR INSERT
WITH CHECK (actor = (SELECT current_member()));
CREATE POLICY own_deeds ON accounts_exposure FOR INSERT
WITH CHECK (member = (SELECT current_member()));

CREATE POLICY admins_read ON accounts_auditevent FOR SELECT USING ((SELECT is_admin()));
CREATE POLICY admins_read ON accounts_exposure FOR SELECT USING ((SELECT is_admin()));
