CREATE POLICY own ON assistant_conversation USING (member_id = (SELECT current_member()));
CREATE POLICY own ON assistant_turn
USING (EXISTS (SELECT FROM assistant_conversation c WHERE c.id = conversation_id));

-- An answer repeats its sources, so it shows only while its owner may read every one of them.
CREATE POLICY own ON assistant_answer USING (
    EXISTS (SELECT FROM assistant_turn t WHERE t.id = turn_id)
    AND cardinality(documents) = (
        SELECT count(*) FROM search_document d WHERE d.id = ANY (documents) AND d.trashed_at IS NULL
    )
);

CREATE FUNCTION erase_answers() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    DELETE FROM assistant_answer WHERE documents && ARRAY(SELECT id FROM erased);
    RETURN NULL;
END $$;

CREATE TRIGGER erase_answers AFTER DELETE ON search_document
REFERENCING OLD TABLE AS erased FOR EACH STATEMENT EXECUTE FUNCTION erase_answers();

CREATE POLICY admins ON assistant_languagemodel USING ((SELECT is_admin()));
CREATE POLICY admins_read ON assistant_tokenuse FOR SELECT USING ((SELECT is_admin()));
