CREATE TABLE users (
  id serial PRIMARY KEY,
  external_id text COLLATE "C" UNIQUE,
  handle text NOT NULL,
  handle_key text COLLATE "C" UNIQUE,
  name text,
  avatar_url text,
  data jsonb,
  admin_data jsonb,
  is_private boolean NOT NULL DEFAULT false,
  is_recommendable boolean NOT NULL DEFAULT true,
  follower_count integer NOT NULL DEFAULT 0,
  following_count integer NOT NULL DEFAULT 0,
  relations_version bigint NOT NULL DEFAULT 0,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  deleted_at timestamptz(3)
) WITH (fillfactor = 80);
CREATE INDEX users_deleted_idx ON users (id) WHERE deleted_at IS NOT NULL;

CREATE TABLE erased_subjects (digest bytea PRIMARY KEY);

CREATE TABLE authors (
  user_id integer PRIMARY KEY,
  last_entry_id bigint NOT NULL,
  last_pulled_id bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 80);

CREATE TABLE follows (
  follower_id integer NOT NULL,
  followee_id integer NOT NULL,
  position bigint NOT NULL,
  PRIMARY KEY (follower_id, followee_id)
);
CREATE INDEX ON follows (follower_id, position, followee_id);
CREATE INDEX ON follows (followee_id, position, follower_id);

CREATE TABLE follow_requests (
  follower_id integer NOT NULL,
  followee_id integer NOT NULL,
  position bigint NOT NULL,
  PRIMARY KEY (follower_id, followee_id)
);
CREATE INDEX ON follow_requests (followee_id, position, follower_id);

CREATE TABLE blocks (
  user_id integer NOT NULL,
  target_id integer NOT NULL,
  position bigint NOT NULL,
  PRIMARY KEY (user_id, target_id)
);
CREATE INDEX ON blocks (target_id);

CREATE TABLE mutes (
  user_id integer NOT NULL,
  target_id integer NOT NULL,
  position bigint NOT NULL,
  PRIMARY KEY (user_id, target_id)
);
CREATE INDEX ON mutes (target_id);

CREATE TABLE posts (
  id bigint PRIMARY KEY,
  author_id integer NOT NULL,
  kind text NOT NULL DEFAULT 'TEXT',
  text text NOT NULL,
  media jsonb,
  data jsonb,
  mention_ids integer[] NOT NULL DEFAULT '{}',
  reply_to_id bigint,
  reply_to_author_id integer,
  weight double precision NOT NULL DEFAULT 1,
  external_id text COLLATE "C",
  idempotency_key text COLLATE "C",
  input_digest text COLLATE "C",
  created_at timestamptz(3) NOT NULL,
  edited_at timestamptz(3),
  deleted_at timestamptz(3)
);
CREATE INDEX posts_by_author_idx ON posts (author_id, id) WHERE deleted_at IS NULL;
CREATE INDEX posts_deleted_idx ON posts (author_id) WHERE deleted_at IS NOT NULL;
CREATE INDEX posts_replies_idx ON posts (reply_to_id, id) WHERE reply_to_id IS NOT NULL AND deleted_at IS NULL;
CREATE UNIQUE INDEX posts_external_id_key ON posts (author_id, external_id) WHERE external_id IS NOT NULL;
CREATE UNIQUE INDEX posts_idempotency_key ON posts (author_id, idempotency_key)
  WHERE idempotency_key IS NOT NULL;
CREATE UNIQUE INDEX posts_import_key ON posts (author_id, input_digest)
  WHERE input_digest IS NOT NULL AND idempotency_key IS NULL;

CREATE TABLE reposts (
  id bigint PRIMARY KEY,
  user_id integer NOT NULL,
  post_id bigint NOT NULL,
  author_id integer NOT NULL,
  UNIQUE (post_id, user_id)
);
CREATE INDEX ON reposts (user_id, id);
CREATE INDEX ON reposts (post_id, id);
CREATE INDEX ON reposts (author_id, user_id);

-- The long tier: everything that can be in a timeline, however old.
CREATE VIEW entries AS
  SELECT id, author_id AS actor_id FROM posts WHERE deleted_at IS NULL
  UNION ALL
  SELECT id, user_id FROM reposts;

CREATE TABLE likes (
  user_id integer NOT NULL,
  post_id bigint NOT NULL,
  position bigint NOT NULL,
  PRIMARY KEY (user_id, post_id)
);
CREATE INDEX ON likes (post_id, position, user_id);

CREATE TABLE post_counts (
  post_id bigint PRIMARY KEY,
  likes integer NOT NULL DEFAULT 0,
  reposts integer NOT NULL DEFAULT 0,
  replies integer NOT NULL DEFAULT 0,
  version bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON post_counts (version);
CREATE SEQUENCE post_counts_version_seq;

CREATE TABLE count_changes (
  id bigserial PRIMARY KEY,
  post_id bigint NOT NULL,
  likes integer NOT NULL DEFAULT 0,
  reposts integer NOT NULL DEFAULT 0,
  replies integer NOT NULL DEFAULT 0
);
CREATE INDEX ON count_changes (post_id);

CREATE TABLE read_markers (
  user_id integer NOT NULL,
  device text NOT NULL,
  position bigint NOT NULL,
  cursor text NOT NULL,
  PRIMARY KEY (user_id, device)
);

CREATE TABLE notification_outbox (
  id bigserial PRIMARY KEY,
  kind text NOT NULL,
  recipient_id integer NOT NULL,
  actor_id integer NOT NULL,
  post_id bigint
);

-- Asks the notification worker to look again at one actor's part in a notification.
CREATE FUNCTION queue_notification(kind text, recipient integer, actor integer, post bigint DEFAULT NULL)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF recipient <> actor THEN
    INSERT INTO notification_outbox (kind, recipient_id, actor_id, post_id) VALUES (kind, recipient, actor, post);
  END IF;
END $$;

-- For writes outside the log: true if the account exists, in which case its erasure waits for this
-- transaction. Otherwise a like or a view could arrive after the eraser had passed.
CREATE FUNCTION hold_account(account integer) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared(1, account);
  RETURN EXISTS (SELECT FROM users WHERE id = account AND deleted_at IS NULL);
END $$;
