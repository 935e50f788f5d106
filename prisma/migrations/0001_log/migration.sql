-- The commit-ordered log. An id is max(last + 1, unix_ms * 2048), taken from a row that stays locked
-- until commit: so id order is commit order, an id tells the time, and it fits in 53 bits.

CREATE TABLE feed_head (
  is_singleton boolean PRIMARY KEY DEFAULT true CHECK (is_singleton),
  last_id bigint NOT NULL DEFAULT 0,
  floor_id bigint NOT NULL DEFAULT 0,
  import_id bigint NOT NULL DEFAULT 0,
  identity uuid NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO feed_head DEFAULT VALUES;

CREATE TABLE feed_events (
  id bigint PRIMARY KEY,
  kind smallint NOT NULL,
  actor_id integer,
  post_id bigint,
  related_id bigint,
  prev_pulled_id bigint,
  viewer_ids integer[],
  user_ids integer[]
) PARTITION BY RANGE (id);
CREATE INDEX feed_events_actor_id_id_idx ON feed_events (actor_id, id);
-- The rare kinds that can matter to someone who does not follow the actor.
CREATE INDEX feed_events_far_reaching_idx ON feed_events (id) WHERE kind BETWEEN 4 AND 8;

CREATE FUNCTION feed_clock_ms() RETURNS bigint LANGUAGE sql
RETURN floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint;

CREATE FUNCTION feed_ids_per_day() RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN 86400000::bigint * 2048;

CREATE FUNCTION feed_time(id bigint) RETURNS timestamptz LANGUAGE sql IMMUTABLE
RETURN to_timestamp((id / 2048) / 1000.0);

-- Makes the partition that holds an id. Attaching, unlike CREATE ... PARTITION OF, blocks nobody.
CREATE FUNCTION feed_ensure_partition(id bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  first_id bigint := id - id % feed_ids_per_day();
  partition_name text := 'feed_events_' || to_char(feed_time(first_id) AT TIME ZONE 'UTC', 'YYYYMMDD');
BEGIN
  IF to_regclass(partition_name) IS NOT NULL THEN RETURN; END IF;
  LOCK TABLE ONLY feed_events IN SHARE UPDATE EXCLUSIVE MODE;
  IF to_regclass(partition_name) IS NOT NULL THEN RETURN; END IF;
  EXECUTE format('CREATE TABLE %I (LIKE feed_events)', partition_name);
  EXECUTE format('ALTER TABLE feed_events ATTACH PARTITION %I FOR VALUES FROM (%s) TO (%s)',
    partition_name, first_id, first_id + feed_ids_per_day());
END $$;

-- Appends an event and returns its id. The caller must have locked the head before reading anything.
CREATE FUNCTION feed_emit(
  kind integer, actor_id integer, post_id bigint DEFAULT NULL, related_id bigint DEFAULT NULL,
  prev_pulled_id bigint DEFAULT NULL, viewer_ids integer[] DEFAULT NULL, user_ids integer[] DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  previous_id bigint;
  event_id bigint;
BEGIN
  UPDATE feed_head SET last_id = greatest(feed_head.last_id + 1, feed_clock_ms() * 2048)
  FROM feed_head AS earlier RETURNING earlier.last_id, feed_head.last_id INTO previous_id, event_id;
  -- Workers make partitions ahead of time. This covers a long downtime or a leap of the clock.
  IF event_id / feed_ids_per_day() <> previous_id / feed_ids_per_day() THEN
    PERFORM feed_ensure_partition(event_id);
  END IF;
  INSERT INTO feed_events
  VALUES (event_id, kind, actor_id, post_id, related_id, prev_pulled_id, viewer_ids, user_ids);
  RETURN event_id;
END $$;

-- The head and, in the same snapshot, the events after a position.
CREATE FUNCTION feed_read(after_id bigint, max_events integer) RETURNS json LANGUAGE plpgsql STABLE AS $$
DECLARE
  head record;
  events json;
BEGIN
  SELECT h.*, concat_ws(':', h.identity, d.oid, h.tableoid) AS generation INTO head
  FROM feed_head h, pg_database d WHERE d.datname = current_database();
  IF head.last_id > after_id THEN
    -- The event at after_id comes too: it proves that this is still the history that the caller knows.
    SELECT json_agg(json_build_array(
      id, kind, actor_id, post_id, related_id, prev_pulled_id, viewer_ids, user_ids)) INTO events
    FROM (SELECT * FROM feed_events WHERE id BETWEEN after_id AND head.last_id
          ORDER BY id LIMIT max_events + 1) e;
  END IF;
  RETURN json_build_array(head.last_id, head.floor_id, head.import_id, head.generation,
    extract(epoch FROM pg_postmaster_start_time()) || ':' || pg_relation_filenode('feed_head'), events);
END $$;
