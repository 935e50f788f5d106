-- The log has a partition for each day. Only a table's owner may add and remove partitions, so these functions run
-- with the owner's rights, and a node's own role needs no right to create anything.

CREATE OR REPLACE FUNCTION freshet.log_partition_name(id bigint) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN 'feed_events_' || to_char(freshet.feed_time(id) AT TIME ZONE 'UTC', 'YYYYMMDD');
END $$;

-- Makes the partition that holds an id. Attaching, unlike CREATE ... PARTITION OF, blocks no reader.
--
-- The price: PostgreSQL shows a commit a moment before it tells other sessions of the partition, and until then their
-- plans lack it. So a reader who sees the head and the events in one statement must not assume that they agree.
CREATE OR REPLACE FUNCTION freshet.feed_ensure_partition(id bigint) RETURNS void LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first_id bigint := id - id % freshet.feed_ids_per_day();
  name text := 'freshet.' || freshet.log_partition_name(first_id);
BEGIN
  IF to_regclass(name) IS NOT NULL THEN RETURN; END IF;
  LOCK TABLE ONLY freshet.feed_events IN SHARE UPDATE EXCLUSIVE MODE;
  IF to_regclass(name) IS NOT NULL THEN RETURN; END IF;
  -- A write is making its own partition. The next one must wait until it has been told.
  IF first_id <= (SELECT newest_id FROM freshet.feed_head) THEN
    LOCK TABLE ONLY freshet.feed_events IN SHARE ROW EXCLUSIVE MODE;
  END IF;
  EXECUTE format('CREATE TABLE %s (LIKE freshet.feed_events)', name);
  PERFORM freshet.copy_grants('freshet.feed_head', 'TABLE', name, relowner, relacl)
  FROM pg_class WHERE oid = name::regclass;
  EXECUTE format('ALTER TABLE freshet.feed_events ATTACH PARTITION %s FOR VALUES FROM (%s) TO (%s)',
    name, first_id, first_id + freshet.feed_ids_per_day());
END $$;

-- Returns once every session has been told of the partition that holds a committed id. Its maker keeps it locked until
-- then, and asking for its size takes a lock on it, which needs no right and works in a read-only function.
CREATE OR REPLACE FUNCTION freshet.await_log_partition(id bigint) RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
  wanted name := freshet.log_partition_name(id);
BEGIN
  PERFORM pg_relation_size(day.oid) FROM pg_class day JOIN pg_class log USING (relnamespace)
  WHERE day.relname = wanted AND log.oid = 'freshet.feed_events'::regclass;
END $$;

-- Drops one day's partition, for a role that does not own it. A function cannot detach concurrently, so this needs
-- a moment alone with the log. It gives up rather than keep others waiting, and the next round tries again.
CREATE OR REPLACE FUNCTION freshet.drop_log_partition(name text) RETURNS void LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
BEGIN
  IF name !~ '^feed_events_[0-9]{8}$' THEN RAISE '% is not a partition of the log', name; END IF;
  EXECUTE format('DROP TABLE IF EXISTS freshet.%I', name);
END $$;
