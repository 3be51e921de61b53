CREATE POLICY members_read ON search_index FOR SELECT USING (true);
CREATE POLICY admins ON search_index USING ((SELECT is_admin()));

CREATE POLICY readers ON search_chunk FOR SELECT USING (audience_id IN (SELECT readable_audiences()));
CREATE POLICY readers ON search_tally FOR SELECT USING (audience_id IN (SELECT readable_audiences()));
CREATE POLICY readers ON search_posting FOR SELECT USING (audience IN (SELECT readable_audiences()));
CREATE POLICY readers ON search_sketch FOR SELECT USING (audience IN (SELECT readable_audiences()));

CREATE FUNCTION live_index_of(member uuid) RETURNS SETOF json
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    RETURN QUERY SELECT to_json(i) FROM accounts_member m JOIN search_index i USING (workspace_id)
    WHERE m.id = member AND m.is_active AND i.is_live;
END $$;

-- One term's share of a BM25 score, as Lucene has it. `floor` is k1 * (1 - b), and `slope` is
-- k1 * b / the mean length.
CREATE FUNCTION bm25(idf float8, count float8, length float8, floor float8, slope float8)
RETURNS float8 LANGUAGE sql IMMUTABLE
RETURN idf * count / (count + floor + slope * length);

CREATE FUNCTION posting_tier(count integer) RETURNS smallint LANGUAGE sql IMMUTABLE
RETURN CASE WHEN count < 3 THEN count WHEN count < 5 THEN 3 ELSE 5 END;

CREATE FUNCTION posting_block(number integer) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN number / 16384;

-- Ranking reads vectors and lexemes of many chunks and the text of few, so text leaves the row
-- first. Packed arrays are read whole and often: they are not compressed.
ALTER TABLE search_chunk
    ALTER embedding SET STORAGE MAIN, ALTER lexemes SET STORAGE MAIN,
    SET (toast_tuple_target = 4080, autovacuum_vacuum_scale_factor = 0.05);
ALTER TABLE search_posting
    ALTER entries SET STORAGE EXTERNAL, SET (fillfactor = 80, autovacuum_vacuum_scale_factor = 0.05);
-- With sizes in the key's index, counting a term's holders reads no rows. Django cannot say this.
DO $$ BEGIN
    IF (SELECT indnatts = indnkeyatts FROM pg_index WHERE indexrelid = 'search_posting_pkey'::regclass) THEN
        ALTER TABLE search_posting DROP CONSTRAINT search_posting_pkey,
            ADD PRIMARY KEY (index_id, term, tier, audience, block) INCLUDE (size, workspace_id);
    END IF;
END $$;
ALTER TABLE search_sketch ALTER numbers SET STORAGE EXTERNAL, ALTER signs SET STORAGE EXTERNAL;
ALTER TABLE search_partition ALTER cells SET STORAGE EXTERNAL;
