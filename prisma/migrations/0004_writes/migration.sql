-- Logged writes to users and posts, and the function that applies a batch of any kind.

CREATE FUNCTION user_exists(account integer) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM users WHERE id = account AND deleted_at IS NULL);
END $$;

CREATE FUNCTION write_user(w jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  subject_digest bytea := sha256(convert_to(w->>'externalId', 'UTF8'));
  stored users;
  wanted users;
  requesters integer[];
BEGIN
  SELECT * INTO stored FROM users WHERE external_id = w->>'externalId';
  IF EXISTS (SELECT FROM users WHERE handle_key = w->'columns'->>'handle_key' AND id IS DISTINCT FROM stored.id) THEN
    RETURN refuse('handle_taken');
  END IF;
  IF stored.id IS NULL THEN
    IF NOT (w->'isAdmin')::boolean AND EXISTS (SELECT FROM erased_subjects WHERE digest = subject_digest) THEN
      RETURN refuse('subject_erased');
    END IF;
    IF w->'columns'->>'handle' IS NULL THEN RETURN refuse('handle_needed'); END IF;
    DELETE FROM erased_subjects WHERE digest = subject_digest;
    INSERT INTO users (external_id, handle) VALUES (w->>'externalId', '') RETURNING * INTO stored;
  END IF;

  wanted := jsonb_populate_record(stored, w->'columns');
  IF wanted IS DISTINCT FROM stored THEN
    UPDATE users SET handle = wanted.handle, handle_key = wanted.handle_key, name = wanted.name,
      avatar_url = wanted.avatar_url, data = wanted.data, admin_data = wanted.admin_data,
      is_private = wanted.is_private
    WHERE id = stored.id;
    PERFORM feed_emit(CASE WHEN wanted.is_private = stored.is_private THEN 10 ELSE 6 END, stored.id);
  END IF;
  IF stored.is_private AND NOT wanted.is_private THEN
    requesters := ARRAY(SELECT follower_id FROM follow_requests WHERE followee_id = stored.id);
    PERFORM end_request(requester, stored.id) FROM unnest(requesters) requester;
    IF requesters <> '{}' THEN PERFORM begin_follows(requesters, stored.id); END IF;
  END IF;
  RETURN jsonb_build_object('id', stored.id);
END $$;

CREATE FUNCTION write_recommendable(account integer, is_on boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  UPDATE users SET is_recommendable = is_on WHERE id = account AND is_recommendable <> is_on;
  IF FOUND THEN PERFORM feed_emit(12, account); END IF;
  RETURN NULL;
END $$;

-- Hides the account at once. src/users/eraser.ts removes its rows.
CREATE FUNCTION write_delete_user(account integer) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO erased_subjects SELECT sha256(convert_to(external_id, 'UTF8')) FROM users WHERE id = account
  ON CONFLICT DO NOTHING;
  UPDATE users SET deleted_at = now(), external_id = NULL, handle = '', handle_key = NULL, name = NULL,
    avatar_url = NULL, data = NULL, admin_data = NULL
  WHERE id = account;
  PERFORM feed_emit(7, account);
  RETURN NULL;
END $$;

CREATE FUNCTION recount_last_entry(actor integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE authors SET last_entry_id = coalesce((SELECT max(id) FROM entries WHERE actor_id = actor), 0)
  WHERE user_id = actor;
END $$;

-- Erases one batch of a deleted account's rows that other users' timelines or counts depend on, and
-- returns the id of the event, or nothing when none are left. Each batch has an event of its own, since
-- a replay of the deletion cannot tell whom it affected once these rows are gone.
CREATE FUNCTION write_erase_ties(account integer, batch_size integer) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  others integer[];
BEGIN
  others := ARRAY(SELECT followee_id FROM follows WHERE follower_id = account LIMIT batch_size);
  IF others <> '{}' THEN
    DELETE FROM follows WHERE follower_id = account AND followee_id = ANY (others);
    UPDATE users SET follower_count = follower_count - 1 WHERE id = ANY (others);
    RETURN jsonb_build_object('id', emit_relations('{}', others));
  END IF;

  others := ARRAY(SELECT follower_id FROM follows WHERE followee_id = account LIMIT batch_size);
  IF others <> '{}' THEN
    DELETE FROM follows WHERE followee_id = account AND follower_id = ANY (others);
    UPDATE users SET following_count = following_count - 1 WHERE id = ANY (others);
    RETURN jsonb_build_object('id', emit_relations(others));
  END IF;

  WITH gone AS (
    DELETE FROM reposts WHERE id = ANY (ARRAY(SELECT id FROM reposts WHERE author_id = account LIMIT batch_size))
    RETURNING user_id
  ) SELECT array_agg(DISTINCT user_id) INTO others FROM gone;
  IF others IS NULL THEN RETURN NULL; END IF;
  PERFORM recount_last_entry(reposter) FROM unnest(others) reposter;
  RETURN jsonb_build_object('id', feed_emit(8, NULL, user_ids => others));
END $$;

-- The post, unless it or its author is deleted.
CREATE FUNCTION find_post(wanted bigint) RETURNS posts LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT p FROM posts p WHERE id = wanted AND deleted_at IS NULL AND user_exists(author_id));
END $$;

-- The writers' twin of Viewer.canSee.
CREATE FUNCTION can_see(viewer integer, author integer) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN author IS NOT NULL AND (viewer = author OR (NOT is_blocked(viewer, author) AND (
    NOT (SELECT is_private FROM users WHERE id = author)
    OR EXISTS (SELECT FROM follows WHERE follower_id = viewer AND followee_id = author))));
END $$;

CREATE FUNCTION resolve_mentions(handle_keys jsonb) RETURNS integer[] LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF handle_keys = '[]' THEN RETURN '{}'; END IF;
  RETURN ARRAY(
    SELECT u.id FROM jsonb_array_elements_text(handle_keys) WITH ORDINALITY k (handle_key, n),
      LATERAL (SELECT id FROM users WHERE handle_key = k.handle_key LIMIT 1) u
    ORDER BY n);
END $$;

-- Tells those whom a post replies to or mentions that it came (1) or went (-1).
CREATE FUNCTION announce_post(post posts, change integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF post.reply_to_id IS NOT NULL THEN
    INSERT INTO count_changes (post_id, replies) VALUES (post.reply_to_id, change);
    PERFORM queue_notification('REPLY', post.reply_to_author_id, post.author_id, post.id);
  END IF;
  IF post.mention_ids <> '{}' THEN
    PERFORM queue_notification('MENTION', mentioned, post.author_id, post.id) FROM unnest(post.mention_ids) mentioned;
  END IF;
END $$;

CREATE FUNCTION emit_entry(kind integer, actor integer, post bigint, parent bigint, is_pulled boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  previous_id bigint;
  entry_id bigint;
BEGIN
  IF is_pulled THEN previous_id := coalesce((SELECT last_pulled_id FROM authors WHERE user_id = actor), 0); END IF;
  entry_id := feed_emit(kind, actor, post, parent, previous_id);
  INSERT INTO authors VALUES (actor, entry_id, CASE WHEN is_pulled THEN entry_id ELSE 0 END)
  ON CONFLICT (user_id) DO UPDATE
  SET last_entry_id = entry_id, last_pulled_id = greatest(authors.last_pulled_id, excluded.last_pulled_id);
  RETURN entry_id;
END $$;

CREATE FUNCTION write_post(actor integer, w jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  post posts;
  parent posts;
  post_id bigint;
BEGIN
  IF w->>'idempotencyKey' IS NOT NULL THEN
    SELECT * INTO post FROM posts WHERE author_id = actor AND idempotency_key = w->>'idempotencyKey';
    IF post.input_digest <> w->>'inputDigest' THEN RETURN refuse('key_reused'); END IF;
    IF post.deleted_at IS NOT NULL THEN RETURN refuse('post_since_deleted'); END IF;
    IF FOUND THEN RETURN jsonb_build_object('id', post.id); END IF;
  END IF;
  IF w->>'externalId' IS NOT NULL THEN
    PERFORM FROM posts WHERE author_id = actor AND external_id = w->>'externalId';
    IF FOUND THEN RETURN refuse('external_id_taken'); END IF;
  END IF;
  IF w->>'replyToId' IS NOT NULL THEN
    parent := find_post((w->>'replyToId')::bigint);
    IF NOT can_see(actor, parent.author_id) THEN RETURN refuse('no_parent'); END IF;
  END IF;

  post_id := emit_entry(1, actor, NULL, parent.id, (w->'isPulled')::boolean);
  INSERT INTO posts (id, author_id, kind, text, media, data, mention_ids, reply_to_id, reply_to_author_id,
    external_id, idempotency_key, input_digest, created_at)
  VALUES (post_id, actor, w->>'kind', w->>'text', nullif(w->'media', 'null'), nullif(w->'data', 'null'),
    resolve_mentions(w->'mentions'), parent.id, parent.author_id,
    w->>'externalId', w->>'idempotencyKey', w->>'inputDigest', feed_time(post_id))
  RETURNING * INTO post;
  PERFORM announce_post(post, 1);
  RETURN jsonb_build_object('id', post_id);
END $$;

CREATE FUNCTION write_edit(actor integer, post posts, w jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  wanted posts := jsonb_populate_record(post, w->'columns');
BEGIN
  IF NOT can_see(actor, post.author_id) THEN RETURN refuse('no_post'); END IF;
  IF post.author_id <> actor THEN RETURN refuse('not_author'); END IF;
  IF wanted.media IS NULL AND btrim(wanted.text, w->>'whiteSpace') = '' THEN RETURN refuse('empty_post'); END IF;
  IF wanted IS NOT DISTINCT FROM post THEN RETURN NULL; END IF;

  IF wanted.text <> post.text THEN wanted.mention_ids := resolve_mentions(w->'mentions'); END IF;
  UPDATE posts SET text = wanted.text, media = wanted.media, data = wanted.data, mention_ids = wanted.mention_ids,
    edited_at = feed_time((SELECT feed_emit(4, actor, post.id)))
  WHERE id = post.id;
  PERFORM queue_notification('MENTION', mentioned, actor, post.id)
  FROM unnest(post.mention_ids || wanted.mention_ids) mentioned GROUP BY mentioned HAVING count(*) = 1;
  RETURN NULL;
END $$;

-- Its reposts stay, hidden: a replay needs them to know whose timelines held the post.
CREATE FUNCTION write_delete_post(actor integer, post_id bigint, is_admin boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  post posts := find_post(post_id);
BEGIN
  IF post.id IS NULL OR NOT (is_admin OR can_see(actor, post.author_id)) THEN RETURN refuse('no_post'); END IF;
  IF NOT is_admin AND post.author_id <> actor THEN RETURN refuse('not_author'); END IF;
  UPDATE posts SET deleted_at = now(), text = '', media = NULL, data = NULL, mention_ids = '{}' WHERE id = post.id;
  PERFORM recount_last_entry(post.author_id), announce_post(post, -1),
    queue_notification('POST_GONE', post.author_id, 0, post.id), feed_emit(5, post.author_id, post.id, post.reply_to_id);
  RETURN NULL;
END $$;

CREATE FUNCTION write_repost(actor integer, post posts, is_pulled boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  entry_id bigint := (SELECT id FROM reposts WHERE post_id = post.id AND user_id = actor);
BEGIN
  IF NOT can_see(actor, post.author_id) THEN RETURN refuse('no_post'); END IF;
  IF entry_id IS NULL THEN
    IF (SELECT is_private FROM users WHERE id = post.author_id) THEN RETURN refuse('private_post'); END IF;
    entry_id := emit_entry(2, actor, post.id, NULL, is_pulled);
    INSERT INTO reposts VALUES (entry_id, actor, post.id, post.author_id);
    INSERT INTO count_changes (post_id, reposts) VALUES (post.id, 1);
    PERFORM queue_notification('REPOST', post.author_id, actor, post.id);
  END IF;
  RETURN jsonb_build_object('id', entry_id);
END $$;

CREATE FUNCTION write_undo_repost(actor integer, target_id bigint) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  repost reposts;
BEGIN
  DELETE FROM reposts WHERE post_id = target_id AND user_id = actor RETURNING * INTO repost;
  IF NOT FOUND THEN
    RETURN CASE WHEN NOT EXISTS (SELECT FROM posts WHERE id = target_id) THEN refuse('no_post') END;
  END IF;
  INSERT INTO count_changes (post_id, reposts) VALUES (target_id, -1);
  PERFORM recount_last_entry(actor), queue_notification('REPOST', repost.author_id, actor, target_id),
    feed_emit(3, actor, target_id, repost.id);
  RETURN jsonb_build_object('id', repost.id);
END $$;

CREATE FUNCTION write_weight(post posts, wanted double precision) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF post.id IS NULL THEN RETURN refuse('no_post'); END IF;
  UPDATE posts SET weight = wanted WHERE id = post.id AND weight <> wanted;
  IF FOUND THEN PERFORM feed_emit(11, post.author_id, post.id); END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION feed_apply(w jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  actor integer := w->>'actorId';
  target integer := w->>'userId';
  post_id bigint := w->>'postId';
BEGIN
  IF actor IS NOT NULL AND NOT user_exists(actor) THEN RETURN refuse('no_actor'); END IF;
  IF target IS NOT NULL AND NOT user_exists(target) THEN RETURN refuse('no_user'); END IF;
  CASE w->>'op'
    WHEN 'createPost' THEN RETURN write_post(actor, w);
    WHEN 'editPost' THEN RETURN write_edit(actor, find_post(post_id), w);
    WHEN 'deletePost' THEN RETURN write_delete_post(actor, post_id, actor IS NULL);
    WHEN 'repost' THEN RETURN write_repost(actor, find_post(post_id), (w->'isPulled')::boolean);
    WHEN 'undoRepost' THEN RETURN write_undo_repost(actor, post_id);
    WHEN 'follow' THEN RETURN write_follow(actor, target);
    WHEN 'unfollow' THEN RETURN write_unfollow(actor, target);
    WHEN 'approveFollower' THEN RETURN write_approve(actor, target);
    WHEN 'removeFollower' THEN RETURN write_unfollow(target, actor);
    WHEN 'block', 'unblock' THEN RETURN write_block(actor, target, w->>'op' = 'block');
    WHEN 'mute', 'unmute' THEN RETURN write_mute(actor, target, w->>'op' = 'mute');
    WHEN 'upsertUser' THEN RETURN write_user(w);
    WHEN 'deleteUser' THEN RETURN write_delete_user(target);
    WHEN 'eraseTies' THEN RETURN write_erase_ties((w->>'accountId')::integer, (w->>'batchSize')::integer);
    WHEN 'setWeight' THEN RETURN write_weight(find_post(post_id), (w->>'weight')::double precision);
    WHEN 'setRecommendable' THEN RETURN write_recommendable(target, (w->'isOn')::boolean);
  END CASE;
END $$;

-- Applies a batch of writes in order and returns their results. The lock comes first, so each statement
-- below sees every earlier write; one statement with CTEs would read from before the lock.
CREATE FUNCTION feed_append(writes jsonb) RETURNS jsonb LANGUAGE plpgsql
-- These plans are cached for the life of a connection, and may be made while the tables are still tiny.
SET enable_seqscan = off SET jit = off AS $$
DECLARE
  w jsonb;
  results jsonb[] := '{}';
BEGIN
  PERFORM FROM feed_head FOR UPDATE;
  FOR w IN SELECT jsonb_array_elements(writes) LOOP
    results := results || coalesce(feed_apply(w), '{}');
  END LOOP;
  RETURN to_jsonb(results);
END $$;

-- Likes stay out of the log, and lock no row that another user's like or a logged write locks.
CREATE FUNCTION set_like(actor integer, target_id bigint, is_on boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  author integer := (SELECT author_id FROM posts WHERE id = target_id);
BEGIN
  IF NOT hold_account(actor) THEN RETURN refuse('no_actor'); END IF;
  IF author IS NULL THEN RETURN refuse('no_post'); END IF;
  IF is_on THEN
    IF NOT (hold_account(author) AND can_see(actor, (find_post(target_id)).author_id)) THEN
      RETURN refuse('no_post');
    END IF;
    INSERT INTO likes VALUES (actor, target_id, extract(epoch FROM clock_timestamp()) * 1000000) ON CONFLICT DO NOTHING;
  ELSE
    DELETE FROM likes WHERE user_id = actor AND post_id = target_id;
  END IF;
  IF FOUND THEN
    INSERT INTO count_changes (post_id, likes) VALUES (target_id, CASE WHEN is_on THEN 1 ELSE -1 END);
    PERFORM queue_notification('LIKE', author, actor, target_id);
  END IF;
  RETURN '{}';
END $$;
