-- Stores actions as rules.sql judges them, and keeps their notifications in step. The work does not depend on how many
-- actors a notification has.
--
-- Each row is found by its own key: a join that was planned while a table was tiny reads all of that table once it has
-- grown. But a batch's rows are written together, since a statement prepares every index of its table anew.

-- Adds each delta to its notification's count, gives it its position again, and tells subscribers. An id may repeat.
CREATE OR REPLACE FUNCTION freshet.refresh_notifications(ids bigint[], count_deltas integer[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  WITH changed AS MATERIALIZED (
    SELECT n.id, n.recipient_id, n.position AS old_position, delta, turn,
      CASE WHEN freshet.is_topic_muted(n.recipient_id, n.kind, n.post_id) THEN 0 ELSE coalesce((
        SELECT position FROM freshet.notification_parts WHERE notification_id = n.id AND is_shown
        ORDER BY position DESC LIMIT 1), 0) END AS new_position
    FROM (
      SELECT id, sum(delta) AS delta, max(turn) AS turn
      FROM unnest(ids, count_deltas) WITH ORDINALITY given (id, delta, turn) GROUP BY id) change,
      LATERAL (SELECT * FROM freshet.notifications WHERE id = change.id LIMIT 1) n
  ), updated AS (
    UPDATE freshet.notifications n SET actor_count = actor_count + delta, position = new_position FROM changed
    WHERE n.id = ANY (ids) AND n.id = changed.id AND (delta <> 0 OR new_position <> old_position)
  ) INSERT INTO freshet.notification_changes (recipient_id, notification_id)
  SELECT recipient_id, id FROM changed WHERE old_position > 0 OR new_position > 0 ORDER BY turn;
END $$;

-- The action that a key would add, or NULL if it is no news: it is undone, muted, or what is stored already.
CREATE OR REPLACE FUNCTION freshet.new_action(k freshet.action_key, comment_id bigint, stored freshet.notification_parts)
RETURNS freshet.notification_parts LANGUAGE plpgsql STABLE AS $$
DECLARE
  a freshet.notification_parts := stored;
BEGIN
  -- Only a later comment makes a stored action news again.
  IF stored.kind IS NOT NULL AND (comment_id > stored.comment_id) IS NOT TRUE THEN RETURN NULL; END IF;
  IF freshet.is_topic_muted(k.recipient_id, k.kind, k.post_id) THEN RETURN NULL; END IF;
  a.recipient_id := k.recipient_id;
  a.actor_id := k.actor_id;
  a.kind := k.kind;
  a.post_id := k.post_id;
  a.comment_id := comment_id;
  a := freshet.judge_action(a);
  IF a.ended_at IS NOT NULL OR a.comment_id <= stored.comment_id THEN RETURN NULL; END IF;
  RETURN a;
END $$;

-- Gives an action that is news its position, above `after_position`, and a notification to be part of.
CREATE OR REPLACE FUNCTION freshet.place_action(a freshet.notification_parts, after_position bigint)
RETURNS freshet.notification_parts LANGUAGE plpgsql AS $$
BEGIN
  a.position := greatest(freshet.notification_clock(a.recipient_id), after_position) + 1;
  a.notification_id := coalesce(a.notification_id, freshet.notification_to_join(a));
  IF a.notification_id IS NULL THEN
    INSERT INTO freshet.notifications (recipient_id, kind, post_id) VALUES (a.recipient_id, a.kind, a.post_id)
    RETURNING id INTO a.notification_id;
  END IF;
  RETURN a;
END $$;

-- Brings actions in line with the present state. The keys are distinct, and oldest first. `comment_ids` has the new
-- comment of each THREAD action that has one.
CREATE OR REPLACE FUNCTION freshet.sync_actions(keys freshet.action_key[], comment_ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  k freshet.action_key;
  n integer := 0;
  stored freshet.notification_parts;
  a freshet.notification_parts;
  last_position bigint := 0;
  to_store freshet.notification_parts[];
  changed_ids bigint[];
  count_deltas integer[];
  is_raised boolean;
  raised freshet.notification_parts[];
  raised_gains integer[];
BEGIN
  FOREACH k IN ARRAY coalesce(keys, '{}') LOOP
    n := n + 1;
    SELECT * INTO stored FROM freshet.notification_parts
    WHERE (recipient_id, actor_id, kind, post_id) = (k.recipient_id, k.actor_id, k.kind, k.post_id);
    a := freshet.new_action(k, comment_ids[n], stored);
    IF a.kind IS NOT NULL THEN
      a := freshet.place_action(a, last_position);
      last_position := a.position;
      is_raised := a.is_shown;
      a.awaits_audience := CASE WHEN NOT a.is_shown AND NOT freshet.is_silenced(a.recipient_id, a.actor_id) THEN true END;
    ELSE
      CONTINUE WHEN stored.kind IS NULL;
      a := freshet.judge_action(stored);
      -- What merely comes back is not raised again. But a mention in a draft is first shown when the post is published.
      is_raised := false;
      IF a.is_shown AND a.awaits_audience THEN
        is_raised := a.position > freshet.notification_marker(a.recipient_id);
        a.awaits_audience := NULL;
      END IF;
    END IF;
    IF is_raised THEN
      raised := raised || a;
      raised_gains := raised_gains || (stored.is_shown IS NOT TRUE)::integer;
    END IF;

    IF a IS DISTINCT FROM stored THEN to_store := to_store || a; END IF;
    -- Even one that is unchanged may have been hidden and shown again since the last look. Reads apply that at once,
    -- so a client that read in between needs an event.
    IF a.is_shown OR stored.is_shown THEN
      changed_ids := changed_ids || a.notification_id;
      count_deltas := count_deltas || (a.is_shown::integer - (stored.is_shown IS TRUE)::integer);
    END IF;
  END LOOP;
  INSERT INTO freshet.notification_parts SELECT * FROM unnest(to_store)
  ON CONFLICT (recipient_id, actor_id, kind, post_id) DO UPDATE
  SET position = excluded.position, is_shown = excluded.is_shown, ended_at = excluded.ended_at,
    comment_id = excluded.comment_id, group_id = excluded.group_id, awaits_audience = excluded.awaits_audience;
  PERFORM freshet.refresh_notifications(changed_ids, count_deltas);
  IF raised IS NOT NULL THEN PERFORM freshet.record_raised(raised, raised_gains); END IF;
END $$;

-- Deletes actions, and the notifications that this leaves empty.
CREATE OR REPLACE FUNCTION freshet.drop_actions(keys freshet.action_key[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  k freshet.action_key;
  gone freshet.notification_parts;
  touched_ids bigint[];
  changed_ids bigint[];
BEGIN
  IF keys = '{}' THEN RETURN; END IF;
  FOREACH k IN ARRAY keys LOOP
    DELETE FROM freshet.notification_parts
    WHERE (recipient_id, actor_id, kind, post_id) = (k.recipient_id, k.actor_id, k.kind, k.post_id) RETURNING * INTO gone;
    IF FOUND THEN touched_ids := touched_ids || gone.notification_id; END IF;
    IF gone.is_shown THEN changed_ids := changed_ids || gone.notification_id; END IF;
  END LOOP;
  PERFORM freshet.refresh_notifications(changed_ids, ARRAY(SELECT -1 FROM unnest(changed_ids)));
  DELETE FROM freshet.notifications n
  WHERE id = ANY (touched_ids) AND NOT EXISTS (SELECT FROM freshet.notification_parts WHERE notification_id = n.id);
END $$;
