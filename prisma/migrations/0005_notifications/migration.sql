-- Grouped notifications. Writes leave hints in notification_outbox; a worker judges each hint on present
-- state, so their order and their number do not matter. prisma/notifications.prisma describes the tables.
--
-- The entry points pin their plans to index lookups, since a plan may be cached while the tables are tiny.

CREATE TABLE notifications (
  id bigserial PRIMARY KEY,
  recipient_id integer NOT NULL,
  kind text NOT NULL,
  post_id bigint NOT NULL,
  actor_count integer NOT NULL DEFAULT 0,
  position bigint NOT NULL DEFAULT 0,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON notifications (recipient_id, post_id, kind, id);
CREATE INDEX notifications_list_idx ON notifications (recipient_id, position, id) WHERE actor_count > 0;

CREATE TABLE notification_parts (
  recipient_id integer NOT NULL,
  actor_id integer NOT NULL,
  kind text NOT NULL,
  post_id bigint NOT NULL,
  notification_id bigint NOT NULL,
  position bigint NOT NULL,
  is_shown boolean NOT NULL,
  ended_at timestamptz(3),
  PRIMARY KEY (recipient_id, actor_id, kind, post_id)
);
CREATE INDEX ON notification_parts (notification_id, is_shown, position);
CREATE INDEX ON notification_parts (actor_id);
CREATE INDEX notification_parts_ended_idx ON notification_parts (ended_at) WHERE ended_at IS NOT NULL;

CREATE TABLE notification_markers (
  user_id integer PRIMARY KEY,
  position bigint NOT NULL
);

CREATE TABLE notification_changes (
  id bigserial PRIMARY KEY,
  recipient_id integer NOT NULL,
  notification_id bigint,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE INDEX notification_outbox_relations_idx ON notification_outbox (recipient_id) WHERE kind = 'RELATION';

-- Going private or public hides or shows the account's replies and mentions, whoever received them.
CREATE FUNCTION queue_privacy_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM queue_notification('PRIVACY', 0, NEW.id);
  RETURN NULL;
END $$;
CREATE TRIGGER privacy_changed AFTER UPDATE OF is_private ON users
FOR EACH ROW WHEN (OLD.is_private <> NEW.is_private) EXECUTE FUNCTION queue_privacy_change();

-- The rules

CREATE TYPE part_key AS (recipient_id integer, actor_id integer, kind text, post_id bigint);

-- Whether what the actor did still holds.
CREATE FUNCTION part_stands(k part_key) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT (user_exists(k.recipient_id) AND user_exists(k.actor_id)) THEN RETURN false; END IF;
  IF k.kind = 'FOLLOW' THEN
    RETURN EXISTS (SELECT FROM follows WHERE follower_id = k.actor_id AND followee_id = k.recipient_id);
  ELSIF k.kind = 'FOLLOW_REQUEST' THEN
    RETURN EXISTS (SELECT FROM follow_requests WHERE follower_id = k.actor_id AND followee_id = k.recipient_id);
  END IF;
  RETURN EXISTS (SELECT FROM posts WHERE id = k.post_id AND deleted_at IS NULL AND CASE k.kind
    WHEN 'LIKE' THEN EXISTS (SELECT FROM likes WHERE user_id = k.actor_id AND post_id = k.post_id)
    WHEN 'REPOST' THEN EXISTS (SELECT FROM reposts WHERE user_id = k.actor_id AND post_id = k.post_id)
    WHEN 'REPLY' THEN true
    -- The parent's author hears of a reply once, as a reply.
    WHEN 'MENTION' THEN k.recipient_id = ANY (mention_ids) AND reply_to_author_id IS DISTINCT FROM k.recipient_id
  END);
END $$;

CREATE FUNCTION is_silenced(recipient integer, actor integer) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN is_blocked(recipient, actor) OR EXISTS (SELECT FROM mutes WHERE user_id = recipient AND target_id = actor);
END $$;

-- False if the post is deleted, or private to others. True for 0, which is no post.
CREATE FUNCTION is_post_open(recipient integer, post bigint) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN post = 0 OR EXISTS (SELECT FROM posts p WHERE id = post AND deleted_at IS NULL AND (
    author_id = recipient OR NOT (SELECT is_private FROM users WHERE id = p.author_id)
    OR (SELECT true FROM follows WHERE follower_id = recipient AND followee_id = p.author_id)));
END $$;

-- The notification that a new part joins, if there is one. Follows start a new one after a day.
CREATE FUNCTION open_notification(k part_key) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT id FROM (
      SELECT id, created_at FROM notifications
      WHERE recipient_id = k.recipient_id AND post_id = k.post_id AND kind = k.kind ORDER BY id DESC LIMIT 1) latest
    WHERE k.kind <> 'FOLLOW' OR created_at > now() - interval '1 day');
END $$;

-- The clock or, if it was set back, the greatest position that the recipient has been given.
CREATE FUNCTION notification_clock(recipient integer) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN greatest((extract(epoch FROM clock_timestamp()) * 1000000)::bigint,
    (SELECT max(position) FROM notifications WHERE recipient_id = recipient AND actor_count > 0),
    (SELECT position FROM notification_markers WHERE user_id = recipient));
END $$;

-- Writing. Whoever changes notifications, parts or changes holds advisory lock (5, 0) until commit.

CREATE TYPE part_verdict AS (key part_key, stands boolean, is_shown boolean);

-- Brings parts in line with present state. The keys are distinct, and oldest first. Its work does not
-- depend on the size of the groups.
CREATE FUNCTION reconcile_parts(keys part_key[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  verdicts part_verdict[];
  changed_ids bigint[];
  count_deltas bigint[];
BEGIN
  verdicts := ARRAY(
    SELECT (k, stands, stands AND NOT is_silenced(k.recipient_id, k.actor_id)
      AND is_post_open(k.recipient_id, k.post_id))::part_verdict
    FROM unnest(keys) k, part_stands(k) stands);

  INSERT INTO notifications (recipient_id, kind, post_id)
  SELECT DISTINCT (key).recipient_id, (key).kind, (key).post_id FROM unnest(verdicts)
  WHERE stands AND open_notification(key) IS NULL AND NOT EXISTS (
    SELECT FROM notification_parts p WHERE (p.recipient_id, p.actor_id, p.kind, p.post_id)
      = ((key).recipient_id, (key).actor_id, (key).kind, (key).post_id));

  WITH judged AS MATERIALIZED (
    SELECT v.*, stored.is_shown AS was_shown, stored.stood, stored.row_id
    FROM unnest(verdicts) WITH ORDINALITY v LEFT JOIN LATERAL (
      SELECT p.is_shown, p.ended_at IS NULL AS stood, p.ctid AS row_id FROM notification_parts p
      WHERE (p.recipient_id, p.actor_id, p.kind, p.post_id)
        = ((key).recipient_id, (key).actor_id, (key).kind, (key).post_id) LIMIT 1) stored ON true
  ), added AS (
    INSERT INTO notification_parts
    SELECT (key).*, open_notification(key),
      max(notification_clock((key).recipient_id)) OVER earlier + count(*) OVER earlier, is_shown
    FROM judged WHERE stands AND row_id IS NULL
    WINDOW earlier AS (PARTITION BY (key).recipient_id ORDER BY ordinality)
    RETURNING notification_id, is_shown::integer AS delta
  ), altered AS (
    UPDATE notification_parts p SET is_shown = j.is_shown, ended_at = CASE WHEN NOT j.stands THEN now() END
    FROM judged j WHERE p.ctid = j.row_id AND (j.stands, j.is_shown) <> (j.stood, j.was_shown)
    RETURNING notification_id, j.is_shown::integer - j.was_shown::integer
  )
  SELECT array_agg(notification_id), array_agg(delta) INTO changed_ids, count_deltas FROM (
    SELECT notification_id, sum(delta) AS delta FROM (TABLE added UNION ALL TABLE altered) parts
    WHERE delta <> 0 GROUP BY notification_id) totals;

  WITH changed AS (
    UPDATE notifications n SET actor_count = actor_count + c.delta,
      position = coalesce((SELECT max(position) FROM notification_parts WHERE notification_id = n.id AND is_shown), 0)
    FROM unnest(changed_ids, count_deltas) c (id, delta) WHERE n.id = c.id RETURNING n.*
  )
  INSERT INTO notification_changes (recipient_id, notification_id) SELECT recipient_id, id FROM changed ORDER BY position;
END $$;

-- Works through the oldest hints, and says whether more are waiting.
CREATE FUNCTION drain_notification_outbox(batch_size integer) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $$
DECLARE
  hints notification_outbox[];
BEGIN
  IF NOT pg_try_advisory_xact_lock(5, 0) THEN RETURN false; END IF;
  WITH taken AS (
    DELETE FROM notification_outbox o
    WHERE id = ANY (ARRAY(SELECT id FROM notification_outbox ORDER BY id LIMIT batch_size)) RETURNING o
  ) SELECT array_agg(o) INTO hints FROM taken;

  PERFORM reconcile_parts(ARRAY(
    SELECT (recipient_id, actor_id, kind, post_id)::part_key FROM (
      SELECT id, recipient_id, actor_id, kind, coalesce(post_id, 0) AS post_id FROM unnest(hints)
      WHERE kind IN ('FOLLOW', 'FOLLOW_REQUEST', 'LIKE', 'REPOST', 'REPLY', 'MENTION')
      UNION ALL
      SELECT h.id, p.recipient_id, p.actor_id, p.kind, p.post_id
      FROM unnest(hints) h, LATERAL (
        SELECT * FROM notification_parts WHERE recipient_id = h.recipient_id AND actor_id = h.actor_id OFFSET 0) p
      WHERE h.kind = 'RELATION'
      UNION ALL
      -- Following a private account opens its replies and mentions to the follower.
      SELECT h.id, p.recipient_id, p.actor_id, p.kind, p.post_id
      FROM unnest(hints) h, LATERAL (
        SELECT * FROM notification_parts
        WHERE recipient_id = h.actor_id AND actor_id = h.recipient_id AND kind IN ('REPLY', 'MENTION') OFFSET 0) p
      WHERE h.kind = 'FOLLOW' AND (SELECT is_private FROM users WHERE id = h.recipient_id)
      UNION ALL (
        SELECT h.id, p.recipient_id, p.actor_id, p.kind, p.post_id
        FROM unnest(hints) h, LATERAL (
            SELECT id FROM notifications WHERE recipient_id = h.recipient_id AND post_id = h.post_id OFFSET 0) n,
          LATERAL (SELECT * FROM notification_parts WHERE notification_id = n.id AND is_shown OFFSET 0) p
        WHERE h.kind = 'POST_GONE' LIMIT batch_size)
    ) wanted GROUP BY recipient_id, actor_id, kind, post_id ORDER BY min(id)));

  INSERT INTO notification_changes (recipient_id) SELECT DISTINCT recipient_id FROM unnest(hints) WHERE kind = 'READ';

  -- What can be too much for one batch goes back in the queue. Reads do not wait for either.
  INSERT INTO notification_outbox (kind, recipient_id, actor_id, post_id)
  SELECT kind, recipient_id, actor_id, post_id FROM unnest(hints) h WHERE kind = 'POST_GONE' AND (
    SELECT sum(actor_count) > 0 FROM notifications WHERE recipient_id = h.recipient_id AND post_id = h.post_id)
  UNION ALL
  SELECT p.kind, p.recipient_id, p.actor_id, p.post_id FROM unnest(hints) h, LATERAL (
    SELECT * FROM notification_parts WHERE actor_id = h.actor_id AND kind IN ('REPLY', 'MENTION') OFFSET 0) p
  WHERE h.kind = 'PRIVACY';
  RETURN FOUND OR coalesce(cardinality(hints), 0) = batch_size;
END $$;

-- Deletes parts that are not shown, and the notifications that this leaves empty.
CREATE FUNCTION drop_parts(keys part_key[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  group_ids bigint[];
BEGIN
  WITH gone AS (
    DELETE FROM notification_parts p USING unnest(keys) k
    WHERE (p.recipient_id, p.actor_id, p.kind, p.post_id) = (k.recipient_id, k.actor_id, k.kind, k.post_id)
    RETURNING notification_id
  ) SELECT array_agg(DISTINCT notification_id) INTO group_ids FROM gone;
  DELETE FROM notifications n
  WHERE id = ANY (group_ids) AND NOT EXISTS (SELECT FROM notification_parts WHERE notification_id = n.id);
END $$;

-- Forgets a batch of the parts that ended over a day ago, and says whether there may be more.
CREATE FUNCTION prune_parts(batch_size integer) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $$
DECLARE
  keys part_key[];
BEGIN
  PERFORM pg_advisory_xact_lock(5, 0);
  keys := ARRAY(SELECT (recipient_id, actor_id, kind, post_id)::part_key FROM notification_parts
    WHERE ended_at < now() - interval '1 day' LIMIT batch_size);
  PERFORM drop_parts(keys);
  RETURN cardinality(keys) = batch_size;
END $$;

-- Takes a deleted account out of a batch of others' notifications, and says whether it was in any. A worker
-- that gets the lock later sees that the account is deleted, so it adds nothing behind the eraser.
CREATE FUNCTION erase_parts(account integer, batch_size integer) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off AS $$
DECLARE
  keys part_key[];
BEGIN
  PERFORM pg_advisory_xact_lock(5, 0);
  keys := ARRAY(SELECT (recipient_id, actor_id, kind, post_id)::part_key FROM notification_parts
    WHERE actor_id = account LIMIT batch_size);
  PERFORM reconcile_parts(keys);
  PERFORM drop_parts(keys);
  RETURN cardinality(keys) > 0;
END $$;

-- False if the account is deleted. A position from the future marks only what has happened.
CREATE FUNCTION mark_notifications_read(account integer, up_to bigint) RETURNS boolean LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF NOT hold_account(account) THEN RETURN false; END IF;
  INSERT INTO notification_markers AS m VALUES (account, least(up_to, notification_clock(account)))
  ON CONFLICT (user_id) DO UPDATE SET position = excluded.position WHERE m.position < excluded.position;
  IF FOUND THEN PERFORM queue_notification('READ', account, 0); END IF;
  RETURN true;
END $$;

-- Reading. It corrects the stored rows for what must hold before the worker or the eraser has come by.

-- The actors who may still be shown to the recipient, and must not be. Nearly always none.
CREATE FUNCTION newly_hidden_actors(recipient integer) RETURNS integer[] LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN ARRAY(
    SELECT actor_id FROM notification_outbox
    WHERE kind = 'RELATION' AND recipient_id = recipient AND is_silenced(recipient, actor_id)
    UNION
    SELECT id FROM users u WHERE deleted_at IS NOT NULL
      AND (SELECT true FROM notification_parts WHERE recipient_id = recipient AND actor_id = u.id LIMIT 1));
END $$;

CREATE FUNCTION without_actors(n notifications, hidden integer[]) RETURNS notifications LANGUAGE plpgsql STABLE AS $$
BEGIN
  n.actor_count := n.actor_count - (
    SELECT count(*) FROM unnest(hidden) actor WHERE (
      SELECT is_shown AND notification_id = n.id FROM notification_parts
      WHERE (recipient_id, actor_id, kind, post_id) = (n.recipient_id, actor, n.kind, n.post_id)));
  n.position := (SELECT position FROM notification_parts
    WHERE notification_id = n.id AND is_shown AND actor_id <> ALL (hidden) ORDER BY position DESC LIMIT 1);
  RETURN n;
END $$;

-- Newest first, from after one place down to just above a position.
CREATE FUNCTION visible_notifications(
  recipient integer, hidden integer[], after_position bigint, after_id bigint, above bigint, take integer
) RETURNS SETOF notifications LANGUAGE plpgsql STABLE AS $$
DECLARE
  stale_ids bigint[] := ARRAY(
    SELECT DISTINCT p.notification_id FROM unnest(hidden) actor, LATERAL (
      SELECT notification_id FROM notification_parts
      WHERE recipient_id = recipient AND actor_id = actor AND is_shown OFFSET 0) p);
BEGIN
  RETURN QUERY (
    SELECT * FROM notifications
    WHERE recipient_id = recipient AND actor_count > 0 AND (position, id) < (after_position, after_id)
      AND position > above AND id <> ALL (stale_ids) AND is_post_open(recipient, post_id)
    ORDER BY position DESC, id DESC LIMIT take
  ) UNION ALL (
    SELECT n.* FROM notifications stored, without_actors(stored, hidden) n
    WHERE stored.id = ANY (stale_ids) AND n.actor_count > 0 AND (n.position, n.id) < (after_position, after_id)
      AND n.position > above AND is_post_open(recipient, n.post_id)
  ) ORDER BY position DESC, id DESC LIMIT take;
END $$;

CREATE FUNCTION notification_marker(recipient integer) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN coalesce((SELECT position FROM notification_markers WHERE user_id = recipient), 0);
END $$;

-- The Notification of src/notifications/reads.ts.
CREATE FUNCTION notification_json(n notifications, hidden integer[]) RETURNS json LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN json_build_object('id', n.id, 'kind', n.kind, 'postId', nullif(n.post_id, 0), 'position', n.position,
    'actorCount', n.actor_count, 'isRead', n.position <= notification_marker(n.recipient_id),
    'actorIds', ARRAY(SELECT actor_id FROM notification_parts
      WHERE notification_id = n.id AND is_shown AND actor_id <> ALL (hidden) ORDER BY position DESC LIMIT 3));
END $$;

CREATE FUNCTION notification_page(recipient integer, after_position bigint, after_id bigint, take integer)
RETURNS SETOF json LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
  hidden integer[] := newly_hidden_actors(recipient);
BEGIN
  RETURN QUERY SELECT notification_json(n, hidden)
  FROM visible_notifications(recipient, hidden, after_position, after_id, 0, take) n;
END $$;

-- Null if it is gone or hidden.
CREATE FUNCTION find_notification(wanted bigint) RETURNS json LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
BEGIN
  RETURN (
    SELECT notification_json(n, hidden)
    FROM notifications stored, newly_hidden_actors(stored.recipient_id) hidden, without_actors(stored, hidden) n
    WHERE stored.id = wanted AND n.actor_count > 0 AND is_post_open(n.recipient_id, n.post_id));
END $$;

CREATE FUNCTION count_unread_notifications(recipient integer, at_most integer) RETURNS integer LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
BEGIN
  RETURN (SELECT count(*) FROM visible_notifications(
    recipient, newly_hidden_actors(recipient), 9223372036854775807, 0, notification_marker(recipient), at_most));
END $$;
