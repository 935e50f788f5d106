-- The head and, in the same snapshot, the events after a position: the LogRow of ../read.ts.
CREATE OR REPLACE FUNCTION freshet.read_log(after_id bigint, max_events integer, revision integer)
RETURNS json LANGUAGE plpgsql STABLE AS $$
DECLARE
  head record;
  events json;
BEGIN
  SELECT h.*, h.tableoid AS table_id, concat_ws(':', h.identity, d.oid, h.tableoid) AS generation INTO head
  FROM freshet.feed_head h, pg_database d WHERE d.datname = current_database();
  IF revision < head.oldest_revision THEN PERFORM freshet.refuse_old_release(); END IF;
  -- This makes the head safe for the read below, and for every later one that goes up to it.
  IF head.newest_id / freshet.feed_ids_per_day() <> after_id / freshet.feed_ids_per_day() THEN
    PERFORM freshet.await_log_partition(head.newest_id);
  END IF;
  IF head.newest_id > after_id THEN
    -- The event at after_id comes too: it proves that this is still the history that the caller knows.
    events := freshet.events_between(after_id, head.newest_id, max_events + 1);
  END IF;
  RETURN json_build_array(head.newest_id, head.floor_id, head.import_id, head.generation,
    extract(epoch FROM pg_postmaster_start_time()) || ':' || pg_relation_filenode(head.table_id), events,
    freshet.wall_clock_ms());
END $$;

-- Both ends count. Left to itself, PostgreSQL would plan this for each call, which takes ten times as long as running it.
CREATE OR REPLACE FUNCTION freshet.events_between(first_id bigint, last_id bigint, max_events integer)
RETURNS json LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
BEGIN
  RETURN (
    SELECT json_agg(json_build_array(
      id, kind, actor_id, post_id, related_id, prev_pulled_id, viewer_ids, user_ids, feed_ids, earlier))
    FROM (SELECT * FROM freshet.feed_events WHERE id BETWEEN first_id AND last_id ORDER BY id LIMIT max_events) e);
END $$;
