-- A user's views are numbered from 1 in commit order, and go only with the account. So the highest number
-- never goes back, and a cache that knows its own can fetch exactly what it lacks.
CREATE TABLE post_views (
  user_id integer NOT NULL,
  post_id bigint NOT NULL,
  sequence integer NOT NULL,
  PRIMARY KEY (user_id, post_id)
) PARTITION BY HASH (user_id);
-- The condition always holds. It keeps lookups by post away from this index: the planner, taking a user to
-- have few views, would otherwise read a long history through it once for each post.
CREATE UNIQUE INDEX post_views_sequence_idx ON post_views (user_id, sequence) INCLUDE (post_id) WHERE sequence > 0;

DO $$ BEGIN
  FOR part IN 0..7 LOOP
    EXECUTE format('CREATE TABLE post_views_%s PARTITION OF post_views FOR VALUES WITH (MODULUS 8, REMAINDER %s)',
      part, part);
  END LOOP;
END $$;

CREATE TABLE recommendation_takes (
  user_id integer NOT NULL,
  idempotency_key text COLLATE "C" NOT NULL,
  request text NOT NULL,
  post_ids bigint[] NOT NULL,
  is_exhausted boolean NOT NULL,
  expires_at_ms bigint NOT NULL,
  PRIMARY KEY (user_id, idempotency_key)
);
CREATE INDEX ON recommendation_takes (expires_at_ms);

CREATE TABLE rankings (
  id bigint PRIMARY KEY,
  kind text NOT NULL,
  previous_id bigint NOT NULL,
  log_id bigint NOT NULL,
  posts bytea NOT NULL,
  UNIQUE (kind, previous_id)
);
-- Ids hardly compress, and trying would take longer than the rest of the insert.
ALTER TABLE rankings ALTER posts SET STORAGE EXTERNAL;

-- The TOP order, highest first. Operators may replace it: see docs/recommendations.md.
-- A post needs twice the weight or engagement to stay level with one that is 12 hours younger.
CREATE FUNCTION recommendation_score(
  weight double precision, likes integer, reposts integer, replies integer, created_at timestamptz
) RETURNS double precision LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (ln(weight) + ln(1 + likes + 2::float8 * reposts + 3::float8 * replies)) / ln(2::float8)
  + date_part('epoch', created_at - timestamptz '1970-01-01 00:00Z') / (12 * 3600);

-- Takes the user's turn to write views. False if the account is gone.
CREATE FUNCTION lock_views(account integer) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF NOT hold_account(account) THEN RETURN false; END IF;
  PERFORM pg_advisory_xact_lock(7, account);
  RETURN true;
END $$;

-- These three keep their plans, so a plan made while the table was small must also suit a large one.

-- A user's views after one of them, as {postIds, sequence}.
CREATE FUNCTION views_after(account integer, known integer) RETURNS json
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_sort = off AS $$
BEGIN
  RETURN (
    SELECT json_build_object('postIds', coalesce(json_agg(post_id), '[]'), 'sequence', coalesce(max(sequence), known))
    FROM (SELECT post_id, sequence FROM post_views WHERE user_id = account AND sequence > 0 AND sequence > known
          ORDER BY sequence) later);
END $$;

-- Those of some distinct posts that the user has not seen, in the same order.
CREATE FUNCTION unseen_posts(account integer, ids bigint[]) RETURNS bigint[]
LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
  -- A lookup for each id. As a join, it can be planned to read a long history whole.
  RETURN ARRAY(
    SELECT k.id FROM unnest(ids) WITH ORDINALITY k (id, n)
    WHERE (SELECT true FROM post_views WHERE user_id = account AND post_id = k.id) IS NULL ORDER BY k.n);
END $$;

-- The caller holds lock_views, and passes only unseen posts.
CREATE FUNCTION append_views(account integer, ids bigint[]) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET enable_sort = off AS $$
DECLARE
  latest integer := (
    SELECT sequence FROM post_views WHERE user_id = account AND sequence > 0 ORDER BY sequence DESC LIMIT 1);
BEGIN
  INSERT INTO post_views SELECT account, k.id, coalesce(latest, 0) + k.n FROM unnest(ids) WITH ORDINALITY k (id, n);
END $$;

-- Returns how many views are new, or null if the account is gone.
CREATE FUNCTION mark_seen(account integer, ids bigint[]) RETURNS integer LANGUAGE plpgsql AS $$
BEGIN
  IF NOT lock_views(account) THEN RETURN NULL; END IF;
  ids := unseen_posts(account, ARRAY(
    SELECT id FROM posts WHERE id = ANY (ids) AND deleted_at IS NULL AND user_exists(author_id)));
  PERFORM append_views(account, ids);
  RETURN cardinality(ids);
END $$;

-- Marks the first `wanted` unseen candidates as seen, and returns them. If rival calls have left too few to
-- tell whether more remain, and `is_all` does not say that there are no others, it writes nothing.
CREATE FUNCTION take_posts(
  account integer, candidates bigint[], is_all boolean, wanted integer, take_key text, take_request text
) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
  earlier recommendation_takes;
  taken bigint[];
  is_last boolean;
BEGIN
  IF NOT lock_views(account) THEN RETURN json_build_object('refusal', 'no_actor'); END IF;
  SELECT * INTO earlier FROM recommendation_takes
  WHERE user_id = account AND idempotency_key = take_key AND expires_at_ms > feed_clock_ms();
  IF FOUND THEN
    IF earlier.request <> take_request THEN RETURN json_build_object('refusal', 'key_reused'); END IF;
    RETURN json_build_object('postIds', earlier.post_ids, 'isExhausted', earlier.is_exhausted);
  END IF;

  candidates := unseen_posts(account, candidates);
  is_last := cardinality(candidates) <= wanted;
  IF is_last AND NOT is_all THEN RETURN NULL; END IF;
  taken := candidates[1:wanted];
  PERFORM append_views(account, taken);
  IF take_key IS NOT NULL THEN
    DELETE FROM recommendation_takes WHERE user_id = account AND idempotency_key = take_key;
    INSERT INTO recommendation_takes
    VALUES (account, take_key, take_request, taken, is_last, feed_clock_ms() + 86400000);
  END IF;
  RETURN json_build_object('postIds', taken, 'isExhausted', is_last);
END $$;
