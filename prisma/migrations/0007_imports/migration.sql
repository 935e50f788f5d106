-- Each batch of an import is one call, so that the head's lock never spans a round trip. A batch names its
-- users once, in `subjects`, and its rows point into that array.
--
-- The tables can grow a thousandfold within one import, ahead of their statistics. The SET clauses keep
-- every lookup on an index regardless.

-- The id of the user with each external id, or 0.
CREATE FUNCTION import_user_ids(subjects text[]) RETURNS integer[] LANGUAGE sql STABLE
SET enable_seqscan = off SET jit = off AS $$
  SELECT array_agg(coalesce((SELECT id FROM users WHERE external_id = subject), 0) ORDER BY n)
  FROM unnest(subjects) WITH ORDINALITY AS given (subject, n)
$$;

CREATE FUNCTION import_erased(subjects text[]) RETURNS SETOF text LANGUAGE sql STABLE
SET enable_seqscan = off SET jit = off AS $$
  SELECT subject FROM unnest(subjects) AS subject
  WHERE EXISTS (SELECT FROM erased_subjects)
    AND (SELECT true FROM erased_subjects WHERE digest = sha256(convert_to(subject, 'UTF8')))
$$;

-- Gives each newcomer the first of its handles that is free, and returns how many users it made.
-- It looks before it inserts, since a conflict would use up an id.
CREATE FUNCTION import_create_users(newcomers json) RETURNS integer LANGUAGE plpgsql
SET enable_seqscan = off SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
  subjects text[] := ARRAY(SELECT subject FROM json_to_recordset(newcomers) AS given (subject text));
  attempt integer := 0;
  made text[];
  created integer := 0;
BEGIN
  subjects := ARRAY(
    SELECT subject FROM unnest(subjects, import_user_ids(subjects)) AS given (subject, id) WHERE id = 0
    EXCEPT SELECT import_erased(subjects));
  -- The last handle is random, so it is free.
  WHILE cardinality(subjects) > 0 AND attempt < json_array_length(newcomers -> 0 -> 'keys') LOOP
    attempt := attempt + 1;
    WITH inserted AS (
      INSERT INTO users (external_id, handle, handle_key)
      SELECT subject, handle, key FROM (
        SELECT DISTINCT ON (keys[attempt] COLLATE "C") n, subject, handles[attempt] AS handle, keys[attempt] AS key
        FROM ROWS FROM (json_to_recordset(newcomers) AS (subject text, handles text[], keys text[]))
          WITH ORDINALITY AS given (subject, handles, keys, n)
        WHERE subject = ANY (subjects) ORDER BY keys[attempt] COLLATE "C", n) wish
      WHERE (SELECT true FROM users WHERE handle_key = key) IS NULL ORDER BY n
      RETURNING external_id)
    SELECT ARRAY(SELECT external_id FROM inserted) INTO made;
    created := created + cardinality(made);
    subjects := ARRAY(SELECT unnest(subjects) EXCEPT SELECT unnest(made));
  END LOOP;
  RETURN created;
END $$;

-- What would become of each pair. With needs_approval, a private account is asked instead of followed.
CREATE FUNCTION import_judge_follows(ids integer[], followers integer[], followees integer[], needs_approval boolean)
RETURNS TABLE (n bigint, follower integer, followee integer, outcome text) LANGUAGE sql STABLE
SET enable_seqscan = off SET jit = off AS $$
  SELECT n, a, b, CASE
    WHEN (SELECT true FROM follows WHERE follower_id = a AND followee_id = b) THEN 'duplicate'
    WHEN EXISTS (SELECT FROM blocks) AND ((SELECT true FROM blocks WHERE user_id = a AND target_id = b)
      OR (SELECT true FROM blocks WHERE user_id = b AND target_id = a)) THEN 'blocked'
    WHEN NOT needs_approval OR (SELECT is_private FROM users WHERE id = b) IS NOT TRUE THEN 'added'
    WHEN (SELECT true FROM follow_requests WHERE follower_id = a AND followee_id = b) THEN 'duplicate'
    ELSE 'requested' END
  FROM (SELECT n, ids[i] AS a, ids[j] AS b
        FROM unnest(followers, followees) WITH ORDINALITY AS given (i, j, n)) pair
$$;

-- Returns how many pairs had each outcome, and how long it held the lock. The pairs must be distinct.
CREATE FUNCTION import_follows(
  subjects text[], newcomers json, followers integer[], followees integer[], needs_approval boolean
) RETURNS json LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $$
DECLARE
  created integer;
  ids integer[];
  now_ms bigint;
  batch record;
  replaced record;
  private_ids integer[];
  event_id bigint;
BEGIN
  PERFORM FROM feed_head FOR UPDATE;
  now_ms := feed_clock_ms();
  created := import_create_users(newcomers);
  ids := import_user_ids(subjects);

  SELECT array_agg(follower) FILTER (WHERE outcome = 'added') AS followers,
         array_agg(followee) FILTER (WHERE outcome = 'added') AS followees,
         array_agg(follower) FILTER (WHERE outcome = 'requested') AS askers,
         array_agg(followee) FILTER (WHERE outcome = 'requested') AS asked,
         count(*) FILTER (WHERE outcome = 'duplicate') AS duplicate,
         count(*) FILTER (WHERE outcome = 'blocked') AS blocked,
         cardinality(import_follows.followers) - count(*) AS erased
  INTO batch
  FROM import_judge_follows(ids, followers, followees, needs_approval) WHERE follower <> 0 AND followee <> 0;

  IF created > 0 OR batch.followers IS NOT NULL OR batch.askers IS NOT NULL THEN
    event_id := feed_emit(9, NULL,
      viewer_ids => ARRAY(SELECT DISTINCT unnest(batch.followers || batch.askers)),
      user_ids => ARRAY(SELECT DISTINCT unnest(batch.followees)));

    INSERT INTO follows (follower_id, followee_id, position)
    SELECT a, b, event_id FROM unnest(batch.followers, batch.followees) AS pair (a, b) ORDER BY a, b;
    INSERT INTO follow_requests (follower_id, followee_id, position)
    SELECT a, b, event_id FROM unnest(batch.askers, batch.asked) AS pair (a, b);

    IF EXISTS (SELECT FROM follow_requests) THEN
      FOR replaced IN
        DELETE FROM follow_requests USING unnest(batch.followers, batch.followees) AS pair (a, b)
        WHERE follower_id = a AND followee_id = b RETURNING a, b
      LOOP
        PERFORM queue_notification('FOLLOW_REQUEST', replaced.b, replaced.a);
      END LOOP;
    END IF;

    WITH counted AS (
      UPDATE users SET
        following_count = following_count + gained.following,
        follower_count = follower_count + gained.followed,
        relations_version = CASE WHEN gained.acted THEN event_id ELSE relations_version END
      FROM (SELECT id, sum(following) AS following, sum(followed) AS followed, bool_or(followed = 0) AS acted
            FROM (SELECT unnest(batch.followers), 1, 0
                  UNION ALL SELECT unnest(batch.followees), 0, 1
                  UNION ALL SELECT unnest(batch.askers), 0, 0) AS change (id, following, followed)
            GROUP BY id) gained
      WHERE users.id = gained.id RETURNING users.id, is_private)
    SELECT array_agg(id) INTO private_ids FROM counted WHERE is_private;

    -- Following a private account uncovers the notifications of its earlier replies and mentions.
    PERFORM queue_notification('RELATION', a, b) FROM unnest(batch.followers, batch.followees) AS pair (a, b)
    WHERE private_ids IS NOT NULL AND b = ANY (private_ids);
  END IF;

  RETURN json_build_object('users', created, 'added', coalesce(cardinality(batch.followers), 0),
    'requested', coalesce(cardinality(batch.askers), 0),
    'duplicate', batch.duplicate, 'blocked', batch.blocked, 'erased', batch.erased,
    'heldMs', feed_clock_ms() - now_ms);
END $$;

-- The rows that are not yet posts. A deleted post keeps its row, so it does not come back.
CREATE FUNCTION import_new_posts(ids integer[], authors integer[], external_ids text[], digests text[])
RETURNS TABLE (n integer, author integer) LANGUAGE sql STABLE
SET enable_seqscan = off SET jit = off AS $$
  SELECT n, ids[i] FROM unnest(authors, external_ids, digests) WITH ORDINALITY AS given (i, key, digest, n)
  WHERE CASE WHEN key IS NOT NULL
    THEN (SELECT true FROM posts WHERE author_id = ids[i] AND external_id = key)
    ELSE (SELECT true FROM posts WHERE author_id = ids[i] AND input_digest = digest AND idempotency_key IS NULL)
  END IS NULL
$$;

-- Returns the same as import_follows. The rows must be distinct. `mentions` are handle keys joined by commas.
CREATE FUNCTION import_posts(
  subjects text[], newcomers json, authors integer[], external_ids text[], digests text[],
  dates_ms bigint[], kinds text[], texts text[], media_urls text[], mentions text[]
) RETURNS json LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off AS $$
DECLARE
  created integer;
  ids integer[];
  post_ids bigint[] := array_fill(0::bigint, ARRAY[cardinality(authors)]);
  writers integer[];
  first_event_id bigint;
  now_ms bigint;
  new_row record;
  next_id bigint := 0;
  used_id bigint;
  added integer := 0;
  erased integer := 0;
  event_id bigint;
BEGIN
  PERFORM FROM feed_head FOR UPDATE;
  now_ms := feed_clock_ms();
  created := import_create_users(newcomers);
  ids := import_user_ids(subjects);
  SELECT min(id) INTO first_event_id FROM feed_events;

  -- A millisecond's 2048 ids are used from the bottom, so its highest one in use shows where the free ones
  -- begin. A full millisecond spills into the next. Rows of one date so keep their order, across batches too.
  FOR new_row IN
    SELECT n, author, least(dates_ms[n], now_ms) * 2048 AS date_id
    FROM import_new_posts(ids, authors, external_ids, digests) ORDER BY date_id, n
  LOOP
    IF new_row.author = 0 THEN erased := erased + 1; CONTINUE; END IF;
    next_id := greatest(next_id, new_row.date_id);
    WHILE next_id % 2048 = 0 LOOP
      SELECT greatest(
        (SELECT max(id) FROM posts WHERE id BETWEEN next_id AND next_id + 2047),
        (SELECT max(id) FROM reposts WHERE id BETWEEN next_id AND next_id + 2047)) INTO used_id;
      IF next_id + 2047 >= first_event_id THEN
        SELECT greatest(used_id, max(id)) INTO used_id
        FROM feed_events WHERE id BETWEEN next_id AND next_id + 2047;
      END IF;
      EXIT WHEN used_id IS NULL;
      next_id := used_id + 1;
    END LOOP;
    post_ids[new_row.n] := next_id;
    next_id := next_id + 1;
    added := added + 1;
  END LOOP;

  IF added > 0 THEN
    WITH inserted AS (
      INSERT INTO posts (id, author_id, kind, text, media, mention_ids, external_id, input_digest, created_at)
      SELECT post_id, ids[i], kind, body,
        CASE WHEN url IS NOT NULL THEN jsonb_build_array(jsonb_build_object('url', url)) END,
        CASE WHEN keys = '' THEN '{}' ELSE resolve_mentions(to_jsonb(string_to_array(keys, ','))) END,
        external_id, digest, to_timestamp(date_ms / 1000.0)
      FROM unnest(post_ids, authors, kinds, texts, media_urls, mentions, external_ids, digests, dates_ms)
        AS given (post_id, i, kind, body, url, keys, external_id, digest, date_ms)
      WHERE post_id <> 0 ORDER BY post_id
      RETURNING id, author_id
    ), raised AS (
      INSERT INTO authors AS known (user_id, last_entry_id)
      SELECT author_id, max(id) FROM inserted GROUP BY author_id
      ON CONFLICT (user_id) DO UPDATE SET last_entry_id = excluded.last_entry_id
      WHERE known.last_entry_id < excluded.last_entry_id
    )
    SELECT array_agg(DISTINCT author_id) INTO writers FROM inserted;

    -- Posts of this very moment may have got ahead of the clock, and the event must lie above them.
    IF next_id > now_ms * 2048 THEN
      PERFORM feed_ensure_partition(next_id);
      UPDATE feed_head SET last_id = greatest(last_id, next_id);
    END IF;
    event_id := feed_emit(8, NULL, user_ids => writers);
    UPDATE feed_head SET import_id = event_id;
  END IF;

  RETURN json_build_object('users', created, 'added', added, 'erased', erased,
    'duplicate', cardinality(authors) - added - erased, 'heldMs', feed_clock_ms() - now_ms);
END $$;
