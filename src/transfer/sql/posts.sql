-- The rows that are not yet posts. A deleted post keeps its row, so it does not come back.
CREATE OR REPLACE FUNCTION freshet.import_new_posts(
  ids integer[], authors integer[], external_ids text[], digests text[]
) RETURNS TABLE (n integer, author integer) LANGUAGE sql STABLE
SET enable_seqscan = off SET jit = off AS $$
  SELECT n, ids[i] FROM unnest(authors, external_ids, digests) WITH ORDINALITY AS given (i, key, digest, n)
  WHERE CASE WHEN key IS NOT NULL
    THEN (SELECT true FROM freshet.posts WHERE author_id = ids[i] AND external_id = key)
    ELSE (SELECT true FROM freshet.posts WHERE author_id = ids[i] AND input_digest = digest AND idempotency_key IS NULL)
  END IS NULL
$$;

-- The first id from `wanted` on that no entry or event has. `first_event_id` is the log's oldest.
-- A millisecond's 2048 ids are used from the bottom, so its highest one in use shows where the free ones begin, and an
-- id within a millisecond is taken to be past that. A full millisecond spills into the next.
CREATE OR REPLACE FUNCTION freshet.import_free_id(wanted bigint, first_event_id bigint) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  used_id bigint;
BEGIN
  WHILE wanted % 2048 = 0 LOOP
    SELECT greatest(
      (SELECT max(id) FROM freshet.posts WHERE id BETWEEN wanted AND wanted + 2047),
      (SELECT max(id) FROM freshet.reposts WHERE id BETWEEN wanted AND wanted + 2047)) INTO used_id;
    IF wanted + 2047 >= first_event_id THEN
      SELECT greatest(used_id, max(id)) INTO used_id FROM freshet.feed_events WHERE id BETWEEN wanted AND wanted + 2047;
    END IF;
    EXIT WHEN used_id IS NULL;
    wanted := used_id + 1;
  END LOOP;
  RETURN wanted;
END $$;

-- A post of this very moment may have got ahead of the clock, and every later event must lie above it.
CREATE OR REPLACE FUNCTION freshet.import_raise_head(post_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE freshet.feed_head SET newest_id = greatest(newest_id, post_id);
  PERFORM freshet.feed_ensure_partition(post_id);
END $$;

-- Logs that these users and feeds have gained old posts.
CREATE OR REPLACE FUNCTION freshet.import_emit_posts(writers integer[], feed_ids bigint[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  event_id bigint := freshet.feed_emit(freshet.event_kind('historyChanged'), NULL, user_ids => writers, feed_ids => feed_ids);
BEGIN
  UPDATE freshet.feed_head SET import_id = event_id;
END $$;

-- Imports PUBLIC posts that are no replies, all at once. Returns the same as import_follows. The rows must be distinct.
-- Each of `mentions` is JSON for resolve_mentions, or empty, or from version 0.1 handle keys joined by commas.
-- Each of `tags` is a text's tags joined by spaces. Version 0.1 sends none, and leaves its posts for a worker to file.
CREATE OR REPLACE FUNCTION freshet.import_posts(
  subjects text[], newcomers json, authors integer[], external_ids text[], digests text[],
  dates_ms bigint[], kinds text[], texts text[], media_urls text[], mentions text[], revision integer,
  tags text[] DEFAULT NULL
) RETURNS json LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off AS $$
DECLARE
  created integer;
  ids integer[];
  post_ids bigint[] := array_fill(0::bigint, ARRAY[cardinality(authors)]);
  writers integer[];
  feed_ids bigint[];
  first_event_id bigint;
  now_ms bigint;
  new_row record;
  next_id bigint := 0;
  added integer := 0;
  erased integer := 0;
BEGIN
  PERFORM freshet.lock_head(revision);
  now_ms := freshet.feed_clock_ms();
  created := freshet.import_create_users(newcomers);
  ids := freshet.import_user_ids(subjects);
  SELECT min(id) INTO first_event_id FROM freshet.feed_events;

  -- Rows of one date keep their order, across batches too.
  FOR new_row IN
    SELECT n, author, least(dates_ms[n], now_ms) * 2048 AS date_id
    FROM freshet.import_new_posts(ids, authors, external_ids, digests) ORDER BY date_id, n
  LOOP
    IF new_row.author = 0 THEN erased := erased + 1; CONTINUE; END IF;
    next_id := freshet.import_free_id(greatest(next_id, new_row.date_id), first_event_id);
    post_ids[new_row.n] := next_id;
    next_id := next_id + 1;
    added := added + 1;
  END LOOP;

  IF added < cardinality(authors) THEN
    UPDATE freshet.posts SET is_from_host = true WHERE id = ANY (ARRAY(
      SELECT (SELECT id FROM freshet.posts WHERE author_id = ids[i] AND external_id = key AND NOT is_from_host)
      FROM unnest(authors, external_ids, post_ids) AS given (i, key, post_id) WHERE post_id = 0 AND key IS NOT NULL));
  END IF;

  IF added > 0 THEN
    WITH inserted AS (
      INSERT INTO freshet.posts (id, author_id, kind, text, media, mentions, mention_ids,
        external_id, input_digest, created_at, text_tags, is_from_host)
      SELECT post_id, ids[i], kind, body,
        CASE WHEN url IS NOT NULL THEN jsonb_build_array(jsonb_build_object('url', url)) END,
        resolved.mentions, coalesce(resolved.mention_ids, '{}'), external_id, digest, to_timestamp(date_ms / 1000.0),
        string_to_array(joined_tags, ' '), true
      FROM unnest(post_ids, authors, kinds, texts, media_urls, mentions, external_ids, digests, dates_ms, tags)
        AS given (post_id, i, kind, body, url, names, external_id, digest, date_ms, joined_tags)
      LEFT JOIN LATERAL (
        SELECT * FROM freshet.resolve_mentions(
          CASE WHEN starts_with(names, '[') THEN names::jsonb ELSE to_jsonb(string_to_array(names, ',')) END, NULL)
        WHERE names <> '' OFFSET 0) resolved ON true
      WHERE post_id <> 0 ORDER BY post_id
      RETURNING id, author_id, text_tags
    ), tagged AS (
      -- What file_post does, for all at once. An imported post is PUBLIC, no reply, and in no group.
      SELECT freshet.tag_feed_id(tag) AS feed_id, id, author_id FROM inserted, unnest(text_tags) tag
    ), listed AS (
      INSERT INTO freshet.feed_posts SELECT feed_id, id FROM tagged ON CONFLICT DO NOTHING
    ), credited AS (
      INSERT INTO freshet.feed_authors SELECT DISTINCT author_id, feed_id FROM tagged ON CONFLICT DO NOTHING
    ), raised AS (
      INSERT INTO freshet.authors AS known (user_id, last_entry_id)
      SELECT author_id, max(id) FROM inserted GROUP BY author_id
      ON CONFLICT (user_id) DO UPDATE SET last_entry_id = excluded.last_entry_id
      WHERE known.last_entry_id < excluded.last_entry_id
    )
    SELECT array_agg(DISTINCT author_id), 0::bigint || ARRAY(SELECT DISTINCT feed_id FROM tagged)
    INTO writers, feed_ids FROM inserted;

    IF next_id > now_ms * 2048 THEN PERFORM freshet.import_raise_head(next_id); END IF;
    PERFORM freshet.import_emit_posts(writers, feed_ids);
  END IF;

  RETURN json_build_object('users', created, 'added', added, 'erased', erased,
    'duplicate', cardinality(authors) - added - erased, 'heldMs', freshet.feed_clock_ms() - now_ms);
END $$;
