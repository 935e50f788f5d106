-- Logged writes to the follow graph. Like every write_ function, they run under the head's lock, and
-- return NULL or an object: a `refusal` (src/log/refusals.ts), before anything has changed, or an `id`.

CREATE FUNCTION refuse(reason text) RETURNS jsonb LANGUAGE sql IMMUTABLE
RETURN jsonb_build_object('refusal', reason);

CREATE FUNCTION is_blocked(a integer, b integer) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM blocks WHERE (user_id, target_id) IN ((a, b), (b, a)));
END $$;

CREATE FUNCTION emit_relations(viewers integer[], others integer[] DEFAULT NULL)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  event_id bigint := feed_emit(9, NULL, viewer_ids => viewers, user_ids => others);
BEGIN
  UPDATE users SET relations_version = event_id WHERE id = ANY (viewers);
  RETURN event_id;
END $$;

-- None of the followers may follow already.
CREATE FUNCTION begin_follows(followers integer[], followee integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  event_id bigint := emit_relations(followers, ARRAY[followee]);
BEGIN
  INSERT INTO follows SELECT unnest(followers), followee, event_id;
  UPDATE users SET following_count = following_count + 1 WHERE id = ANY (followers);
  UPDATE users SET follower_count = follower_count + cardinality(followers) WHERE id = followee;
  PERFORM queue_notification('FOLLOW', followee, follower) FROM unnest(followers) follower;
END $$;

-- True if there was one. It emits nothing.
CREATE FUNCTION end_request(follower integer, followee integer) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM follow_requests WHERE follower_id = follower AND followee_id = followee;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM queue_notification('FOLLOW_REQUEST', followee, follower);
  RETURN true;
END $$;

-- Ends a follow or a request, and is true if it was a follow. It emits nothing.
CREATE FUNCTION end_follow(follower integer, followee integer) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  PERFORM end_request(follower, followee);
  DELETE FROM follows WHERE follower_id = follower AND followee_id = followee;
  IF NOT FOUND THEN RETURN false; END IF;
  UPDATE users SET following_count = following_count - 1 WHERE id = follower;
  UPDATE users SET follower_count = follower_count - 1 WHERE id = followee;
  PERFORM queue_notification('FOLLOW', followee, follower);
  RETURN true;
END $$;

CREATE FUNCTION write_follow(actor integer, target integer) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF is_blocked(actor, target) THEN RETURN refuse('blocked'); END IF;
  IF EXISTS (SELECT FROM follows WHERE follower_id = actor AND followee_id = target) THEN RETURN NULL; END IF;
  IF NOT (SELECT is_private FROM users WHERE id = target) THEN
    PERFORM begin_follows(ARRAY[actor], target);
  ELSIF NOT EXISTS (SELECT FROM follow_requests WHERE follower_id = actor AND followee_id = target) THEN
    -- A request changes no timeline; the event only gives it its place in the list.
    INSERT INTO follow_requests VALUES (actor, target, emit_relations('{}'));
    PERFORM queue_notification('FOLLOW_REQUEST', target, actor);
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION write_unfollow(follower integer, followee integer) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF end_follow(follower, followee) THEN PERFORM emit_relations(ARRAY[follower], ARRAY[followee]); END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION write_approve(actor integer, target integer) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF end_request(target, actor) THEN
    PERFORM begin_follows(ARRAY[target], actor);
  ELSIF NOT EXISTS (SELECT FROM follows WHERE follower_id = target AND followee_id = actor) THEN
    RETURN refuse('no_request');
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION write_block(actor integer, target integer, is_on boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF is_on = EXISTS (SELECT FROM blocks WHERE user_id = actor AND target_id = target) THEN RETURN NULL; END IF;
  IF is_on THEN
    PERFORM end_follow(actor, target), end_follow(target, actor);
    INSERT INTO blocks VALUES (actor, target, emit_relations(ARRAY[actor, target]));
  ELSE
    DELETE FROM blocks WHERE user_id = actor AND target_id = target;
    PERFORM emit_relations(ARRAY[actor, target]);
  END IF;
  PERFORM queue_notification('RELATION', actor, target), queue_notification('RELATION', target, actor);
  RETURN NULL;
END $$;

CREATE FUNCTION write_mute(actor integer, target integer, is_on boolean) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
  IF is_on = EXISTS (SELECT FROM mutes WHERE user_id = actor AND target_id = target) THEN RETURN NULL; END IF;
  IF is_on THEN
    INSERT INTO mutes VALUES (actor, target, emit_relations(ARRAY[actor]));
  ELSE
    DELETE FROM mutes WHERE user_id = actor AND target_id = target;
    PERFORM emit_relations(ARRAY[actor]);
  END IF;
  PERFORM queue_notification('RELATION', actor, target);
  RETURN NULL;
END $$;
