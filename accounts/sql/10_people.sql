CREATE POLICY own ON accounts_workspace AS RESTRICTIVE USING (id = (SELECT current_workspace()));
CREATE POLICY members_read ON accounts_workspace FOR SELECT USING (true);
CREATE POLICY admins_change ON accounts_workspace FOR UPDATE USING ((SELECT is_admin()));
CREATE POLICY worker ON accounts_workspace USING ((SELECT is_worker()));

-- Sign-in happens before there is a member. Once there is one, other people's are out of sight.
CREATE POLICY signing_in ON accounts_user USING (
    current_member() IS NULL
    OR id = (SELECT user_id FROM accounts_member WHERE id = current_member())
);
CREATE POLICY signing_in ON django_session USING (current_member() IS NULL);

-- Anyone may share a collection, so anyone may see whom there is to share it with.
CREATE POLICY members_read ON accounts_member FOR SELECT USING (true);
CREATE POLICY members_read ON accounts_group FOR SELECT USING (true);
CREATE POLICY members_read ON accounts_groupmember FOR SELECT USING (true);
CREATE POLICY admins ON accounts_member USING ((SELECT is_admin()));
CREATE POLICY admins ON accounts_group USING ((SELECT is_admin()));
CREATE POLICY admins ON accounts_groupmember USING ((SELECT is_admin()));

-- An admin can revoke anyone's key, but can make one only for a service account: a key in
-- another person's name would read that person's documents.
CREATE POLICY own ON accounts_apikey USING (member_id = (SELECT current_member()));
CREATE POLICY admins ON accounts_apikey USING ((SELECT is_admin())) WITH CHECK (
    (SELECT is_admin())
    AND EXISTS (SELECT FROM accounts_member m WHERE m.id = member_id AND m.is_service)
);

CREATE POLICY admins ON accounts_signon USING ((SELECT is_admin()));

CREATE FUNCTION forget_sign_ins(people uuid[]) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = public, pg_temp AS $$
    DELETE FROM accounts_user u
    WHERE id = ANY (people) AND NOT EXISTS (SELECT FROM accounts_member WHERE user_id = u.id)
$$;
