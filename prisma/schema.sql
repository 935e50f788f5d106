-- A new installation, as pg_dump shows it, less the bodies of the functions: those are in src/*/sql/.
-- `npm run codegen` writes this file, so that each change to the database can be read as a diff.

CREATE SCHEMA freshet;

CREATE TYPE freshet.action_key AS (
	recipient_id integer,
	actor_id integer,
	kind text,
	post_id bigint
);

CREATE FUNCTION freshet.ack_events(consumer_name text, up_to_id bigint) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE TABLE freshet.notification_parts (
    recipient_id integer NOT NULL,
    actor_id integer NOT NULL,
    kind text NOT NULL,
    post_id bigint NOT NULL,
    notification_id bigint NOT NULL,
    "position" bigint NOT NULL,
    is_shown boolean NOT NULL,
    ended_at timestamp(3) with time zone,
    comment_id bigint,
    commented_post_id bigint,
    commented_author_id integer,
    group_id integer,
    awaits_audience boolean,
    custom_data jsonb,
    custom_post_id bigint,
    custom_thread_id bigint,
    custom_author_id integer
);

CREATE FUNCTION freshet.action_holds(a freshet.notification_parts) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE TABLE freshet.notification_outbox (
    id bigint NOT NULL,
    kind text NOT NULL,
    recipient_id integer NOT NULL,
    actor_id integer NOT NULL,
    post_id bigint,
    resume_after jsonb
);

CREATE FUNCTION freshet.actions_to_review(hint freshet.notification_outbox, take integer) RETURNS SETOF freshet.notification_parts
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.add_custom_action(w jsonb) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.add_likes(actors integer[], post_ids bigint[], deadlines_ms bigint[]) RETURNS boolean[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s'
    SET plan_cache_mode TO 'force_generic_plan';

CREATE FUNCTION freshet.advance_feed_marker(account integer, device_name text, entry_id bigint, entry_cursor text, wanted_key text, stored_id integer, max_markers integer) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.advance_marker(account integer, device_name text, entry_id bigint, entry_cursor text, max_devices integer) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE TABLE freshet.posts (
    id bigint NOT NULL,
    author_id integer NOT NULL,
    kind text DEFAULT 'TEXT'::text NOT NULL,
    text text NOT NULL,
    media jsonb,
    data jsonb,
    mention_ids integer[] DEFAULT '{}'::integer[] NOT NULL,
    reply_to_id bigint,
    reply_to_author_id integer,
    weight double precision DEFAULT 1 NOT NULL,
    external_id text COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    input_digest text COLLATE pg_catalog."C",
    created_at timestamp(3) with time zone NOT NULL,
    edited_at timestamp(3) with time zone,
    deleted_at timestamp(3) with time zone,
    mentions jsonb,
    type text DEFAULT 'post'::text NOT NULL,
    visibility text DEFAULT 'PUBLIC'::text NOT NULL,
    occurred_at timestamp(3) with time zone,
    reply_style text DEFAULT 'REPLIES'::text NOT NULL,
    reply_policy text DEFAULT 'ANYONE'::text NOT NULL,
    is_comment boolean DEFAULT false NOT NULL,
    thread_id bigint,
    quote_of_id bigint,
    given_mention_ids integer[],
    group_ids integer[],
    removed_group_ids integer[],
    given_tags text[],
    text_tags text[],
    admin_data jsonb,
    is_from_host boolean DEFAULT false NOT NULL,
    host_as_of timestamp(3) with time zone,
    hidden_at timestamp(3) with time zone
);

CREATE FUNCTION freshet.announce_post(post freshet.posts, change integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.append_views(account integer, ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_sort TO 'off';

CREATE FUNCTION freshet.apply_and_record(w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.apply_feed_write(actor integer, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.apply_hints(hints freshet.notification_outbox[], reviewed freshet.action_key[]) RETURNS void
    LANGUAGE plpgsql;

CREATE TABLE freshet.feeds (
    id integer NOT NULL,
    key text COLLATE pg_catalog."C",
    kind text NOT NULL,
    name text,
    data jsonb,
    is_private boolean NOT NULL,
    posting text,
    owner_id integer,
    member_count integer DEFAULT 0 NOT NULL,
    creator_id integer,
    idempotency_key text,
    input_digest text,
    needs_cleanup boolean DEFAULT false NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp(3) with time zone,
    CONSTRAINT feeds_kind_check CHECK ((kind = ANY (ARRAY['GROUP'::text, 'LIST'::text]))),
    CONSTRAINT feeds_posting_check CHECK ((posting = ANY (ARRAY['ANYONE'::text, 'MEMBERS'::text, 'MODERATORS'::text])))
);

CREATE FUNCTION freshet.apply_to_feed(actor integer, feed freshet.feeds, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.approve_requests(followers integer[], followee integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.ascii_skeleton(key text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION freshet.await_log_partition(id bigint) RETURNS void
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.begin_engagement(actor integer, author integer, target_id bigint, is_on boolean, deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.begin_follows(followers integer[], followee integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.begin_mute_change(actor integer, deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.change_member(group_id integer, member integer, actor integer, new_status text) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.choose_audience(actor integer, post freshet.posts, w jsonb, OUT refusal text, OUT visibility text, OUT group_ids integer[]) RETURNS record
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.choose_mentions(names jsonb, earlier jsonb, given_ids integer[], earlier_given_ids integer[], OUT refusal text, OUT mentions jsonb, OUT mention_ids integer[]) RETURNS record
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.chooses_audience(w jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((w ? 'visibility'::text) OR (COALESCE((w -> 'groupKeys'::text), '[]'::jsonb) <> '[]'::jsonb) OR ((w -> 'columns'::text) ? 'reply_policy'::text));

CREATE FUNCTION freshet.commented_thread_of(post freshet.posts) RETURNS bigint[]
    LANGUAGE plpgsql STABLE;

CREATE TABLE freshet.event_consumers (
    id integer NOT NULL,
    name text,
    acked_id bigint DEFAULT 0 NOT NULL,
    taken_id bigint DEFAULT 0 NOT NULL,
    held_until timestamp(3) with time zone,
    lost_count bigint DEFAULT 0 NOT NULL,
    failure_count integer DEFAULT 0 NOT NULL,
    last_failure text
);

CREATE FUNCTION freshet.consumer_json(c freshet.event_consumers) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.consumer_outcome(consumer integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.consumers_of(event_type text) RETURNS integer[]
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.copy_grants(model regclass, kind text, name text, owner oid, grants aclitem[]) RETURNS void
    LANGUAGE plpgsql;

CREATE TABLE freshet.notifications (
    id bigint NOT NULL,
    recipient_id integer NOT NULL,
    kind text NOT NULL,
    post_id bigint NOT NULL,
    actor_count integer DEFAULT 0 NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);

CREATE FUNCTION freshet.count_actors(n freshet.notifications) RETURNS integer
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.count_markers(account integer) RETURNS bigint
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.count_stored_unread(recipient integer) RETURNS integer
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.count_unread_notifications(recipient integer, at_most integer) RETURNS integer
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.create_for_host(author integer, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.custom_actions_to_review(hint freshet.notification_outbox, after freshet.action_key, last_recipient integer, take integer) RETURNS SETOF freshet.notification_parts
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.custom_reviews_for(hints freshet.notification_outbox[]) RETURNS SETOF freshet.notification_outbox
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.delete_consumer(consumer_name text, deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql
    SET lock_timeout TO '2s';

CREATE FUNCTION freshet.delete_lists_of(account integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.delete_refusal(actor integer, post freshet.posts) RETURNS text
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.dismiss_post(account integer, target_id bigint) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.drain_notification_outbox(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.drop_actions(keys freshet.action_key[]) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.drop_feed_rows(doomed_id integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.drop_from_lists(profile_id integer, group_id integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.drop_log_partition(name text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET lock_timeout TO '50ms';

CREATE FUNCTION freshet.drop_members(group_id integer, actor integer, members integer[]) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.drop_outsiders_follows(group_id integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.earlier_comment(a freshet.notification_parts) RETURNS bigint
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.earlier_state(post freshet.posts) RETURNS jsonb
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.emit_commenter_blocks(a integer, b integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.emit_entry(kind integer, actor integer, post bigint, parent bigint, is_pulled boolean, feed_ids bigint[] DEFAULT NULL::bigint[]) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.emit_feed_changed(feed_id integer, is_content_changed boolean) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.emit_relations(viewers integer[], others integer[] DEFAULT NULL::integer[]) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.empty_post(post freshet.posts) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.end_follow(follower integer, followee integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.end_request(follower integer, followee integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.engagement_position() RETURNS bigint
    LANGUAGE sql
    RETURN ((EXTRACT(epoch FROM clock_timestamp()) * (1000000)::numeric))::bigint;

CREATE FUNCTION freshet.epoch_ms(instant timestamp with time zone) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN ((EXTRACT(epoch FROM instant) * (1000)::numeric))::bigint;

CREATE FUNCTION freshet.erase_account_batch(account integer, batch_size integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.erase_feed_authorship(account integer, batch_size integer) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_feed_ties(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_feedback(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_likes_and_reposts(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_moderation(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_notifications(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.erase_posts(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_reactions_by(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_relations(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_rows(relation regclass, column_name text, account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_rows_of_posts(relation regclass, ids bigint[], batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.erase_views(account integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.event_kind(name text) RETURNS integer
    LANGUAGE plpgsql IMMUTABLE;

CREATE FUNCTION freshet.events_between(first_id bigint, last_id bigint, max_events integer) RETURNS json
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.expire_events(retention_days integer, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.fan_out_hints(hints freshet.notification_outbox[]) RETURNS freshet.notification_outbox[]
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.feed_append(writes jsonb, revision integer) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.feed_apply(w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.feed_clock_ms() RETURNS bigint
    LANGUAGE sql
    RETURN (floor((EXTRACT(epoch FROM clock_timestamp()) * (1000)::numeric)))::bigint;

CREATE FUNCTION freshet.feed_emit(kind integer, actor_id integer, post_id bigint DEFAULT NULL::bigint, related_id bigint DEFAULT NULL::bigint, prev_pulled_id bigint DEFAULT NULL::bigint, viewer_ids integer[] DEFAULT NULL::integer[], user_ids integer[] DEFAULT NULL::integer[], feed_ids bigint[] DEFAULT NULL::bigint[], earlier jsonb DEFAULT NULL::jsonb) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.feed_ensure_partition(id bigint) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp';

CREATE FUNCTION freshet.feed_field(group_id integer) RETURNS jsonb
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.feed_ids_per_day() RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN ((86400000)::bigint * 2048);

CREATE FUNCTION freshet.feed_limit(name text) RETURNS integer
    LANGUAGE plpgsql IMMUTABLE;

CREATE FUNCTION freshet.feed_read(after_id bigint, max_events integer) RETURNS json
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.feed_time(id bigint) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE
    RETURN to_timestamp(((((id / 2048))::numeric / 1000.0))::double precision);

CREATE FUNCTION freshet.feeds_of(post freshet.posts) RETURNS bigint[]
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.file_old_posts(batch jsonb, revision integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.file_post(post freshet.posts, earlier_feed_ids bigint[]) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.find_feed(wanted text) RETURNS freshet.feeds
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.find_notification(wanted bigint) RETURNS json
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.find_post(wanted bigint) RETURNS freshet.posts
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.find_post_by_external_id(wanted text, OUT post_id bigint, OUT is_tie boolean) RETURNS record
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.find_visible_post(viewer integer, wanted bigint) RETURNS freshet.posts
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.first_lock_key() RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN 1232409856;

CREATE FUNCTION freshet.fold_counts(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE TABLE freshet.post_count_changes (
    id bigint NOT NULL,
    post_id bigint NOT NULL,
    likes integer DEFAULT 0 NOT NULL,
    reposts integer DEFAULT 0 NOT NULL,
    replies integer DEFAULT 0 NOT NULL,
    quotes integer DEFAULT 0 NOT NULL,
    reactions integer DEFAULT 0 NOT NULL,
    reaction text COLLATE pg_catalog."C"
);

CREATE FUNCTION freshet.fold_reaction_counts(changes freshet.post_count_changes[]) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.fold_watches(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.follows_most_feeds(follower integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.forgotten_kind(hint_kind text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (hint_kind = 'REQUEST_APPROVED'::text) THEN 'FOLLOW_REQUEST'::text WHEN starts_with(hint_kind, 'FORGET:'::text) THEN substr(hint_kind, (length('FORGET:'::text) + 1)) ELSE NULL::text END;

CREATE FUNCTION freshet.group_of_kind(kind text) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN starts_with(kind, 'GROUP_'::text) THEN (split_part(kind, ':'::text, 2))::integer ELSE NULL::integer END;

CREATE TABLE freshet.users (
    id integer NOT NULL,
    external_id text COLLATE pg_catalog."C",
    handle text NOT NULL,
    handle_key text COLLATE pg_catalog."C",
    name text,
    avatar_url text,
    data jsonb,
    admin_data jsonb,
    is_private boolean DEFAULT false NOT NULL,
    is_recommendable boolean DEFAULT true NOT NULL,
    follower_count integer DEFAULT 0 NOT NULL,
    following_count integer DEFAULT 0 NOT NULL,
    relations_version bigint DEFAULT 0 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp(3) with time zone,
    handle_skeleton text COLLATE pg_catalog."C",
    suspended_at timestamp(3) with time zone
)
WITH (fillfactor='80');

CREATE FUNCTION freshet.handle_refusal(stored freshet.users, w jsonb) RETURNS text
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.has_consumers() RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.has_lookalike(key text, skeleton text, account integer) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan';

CREATE FUNCTION freshet.has_most_sources(list integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.has_notification_mutes(account integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.has_status_for(recipient integer, notification_kind text) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.hashed_feed_id(key text) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN ((('x001'::text || "left"(encode(sha256(convert_to(key, 'UTF8'::name)), 'hex'::text), 13)))::bit(64))::bigint;

CREATE FUNCTION freshet.hold_account(account integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.holds_post(profile_id integer, group_id integer, post_id bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.import_blocks(subjects text[], newcomers json, users integer[], targets integer[], are_mutes boolean, revision integer) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_create_users(newcomers json) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_emit_posts(writers integer[], feed_ids bigint[]) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_engagements(batch jsonb, ids integer[], is_dry_run boolean) RETURNS TABLE(n bigint, subject text, actor integer, post bigint, "position" bigint, watched_ms integer, outcome text)
    LANGUAGE sql;

CREATE FUNCTION freshet.import_erased(subjects text[]) RETURNS SETOF text
    LANGUAGE sql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_find_post(wanted text, author text, OUT post_id bigint, OUT outcome text) RETURNS record
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.import_fits_thread(reply freshet.posts, w jsonb) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.import_follows(subjects text[], newcomers json, followers integer[], followees integer[], needs_approval boolean) RETURNS json
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_follows(subjects text[], newcomers json, followers integer[], followees integer[], needs_approval boolean, revision integer) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_free_id(wanted bigint, first_event_id bigint) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_full_posts(batch jsonb, authors integer[], is_dry_run boolean) RETURNS text[]
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_group_key(given text) RETURNS text
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.import_hint_is_news(hint text, recipient integer, actor integer, post bigint) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_judge_follows(ids integer[], followers integer[], followees integer[], needs_approval boolean) RETURNS TABLE(n bigint, follower integer, followee integer, outcome text)
    LANGUAGE sql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_known_post(post freshet.posts, w jsonb, is_dry_run boolean) RETURNS text
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_likes(batch jsonb, ids integer[], is_dry_run boolean) RETURNS text[]
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_members(batch jsonb, ids integer[], is_dry_run boolean) RETURNS text[]
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_named_users(batch jsonb, newcomers json) RETURNS json
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_names_post(wanted text, post_id bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.import_new_blocks(ids integer[], users integer[], targets integer[], are_mutes boolean) RETURNS TABLE(n bigint, actor integer, target integer)
    LANGUAGE sql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_new_post(author integer, w jsonb, OUT post freshet.posts, OUT refusal text) RETURNS record
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.import_new_posts(ids integer[], authors integer[], external_ids text[], digests text[]) RETURNS TABLE(n integer, author integer)
    LANGUAGE sql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_posts(subjects text[], newcomers json, authors integer[], external_ids text[], digests text[], dates_ms bigint[], kinds text[], texts text[], media_urls text[], mentions text[]) RETURNS json
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_posts(subjects text[], newcomers json, authors integer[], external_ids text[], digests text[], dates_ms bigint[], kinds text[], texts text[], media_urls text[], mentions text[], revision integer, tags text[] DEFAULT NULL::text[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_profiles(batch jsonb, earlier_ids integer[], is_dry_run boolean) RETURNS text[]
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_quietly() RETURNS void
    LANGUAGE sql;

CREATE FUNCTION freshet.import_raise_head(post_id bigint) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_rows(kind text, batch jsonb, newcomers json, is_dry_run boolean, revision integer) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan';

CREATE FUNCTION freshet.import_store_post(post freshet.posts) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_try_update(post freshet.posts, w jsonb) RETURNS text
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_update_post(post freshet.posts, w jsonb) RETURNS text
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.import_user_ids(subjects text[]) RETURNS integer[]
    LANGUAGE sql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.import_views(batch jsonb, ids integer[], is_dry_run boolean) RETURNS text[]
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.is_banned_where(post freshet.posts) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_blocked(a integer, b integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_closed_group(feed_id bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_custom_kind(kind text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN starts_with(kind, 'CUSTOM:'::text);

CREATE FUNCTION freshet.is_empty_post(post freshet.posts, white_space text) RETURNS boolean
    LANGUAGE sql IMMUTABLE;

CREATE FUNCTION freshet.is_importing() RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (NOT (current_setting('freshet_import.is_running'::text, true) IS DISTINCT FROM 'on'::text));

CREATE FUNCTION freshet.is_in_most_groups(member integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_in_or_asking(status text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN COALESCE((status = ANY (ARRAY['REQUESTED'::text, 'MEMBER'::text, 'MODERATOR'::text])), false);

CREATE FUNCTION freshet.wall_clock_ms() RETURNS bigint
    LANGUAGE sql
    RETURN (floor((date_part('epoch'::text, clock_timestamp()) * (1000)::double precision)))::bigint;

CREATE FUNCTION freshet.is_late(deadline_ms bigint) RETURNS boolean
    LANGUAGE sql
    RETURN COALESCE((freshet.wall_clock_ms() > deadline_ms), false);

CREATE FUNCTION freshet.is_membership(status text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN COALESCE((status = ANY (ARRAY['MEMBER'::text, 'MODERATOR'::text])), false);

CREATE FUNCTION freshet.is_notification_visible(n freshet.notifications, hidden integer[], above bigint, has_mutes boolean) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_open_post(post freshet.posts) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_open_post(post freshet.posts, author freshet.users) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION freshet.is_silenced(recipient integer, actor integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_suspended(account integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_topic_muted(recipient integer, topic_kind text, post_id bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.is_upgrade_finished(migration text) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.judge_action(a freshet.notification_parts) RETURNS freshet.notification_parts
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.keep_group_key(group_id integer, key text) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.kind_of_post_for(recipient integer, post_id bigint) RETURNS text
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.latest_actions(n freshet.notifications, hidden integer[], take integer) RETURNS freshet.notification_parts[]
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.lock_head(revision integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.lock_key(name text) RETURNS integer
    LANGUAGE plpgsql IMMUTABLE;

CREATE FUNCTION freshet.lock_views(account integer) RETURNS boolean
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.log_partition_name(id bigint) RETURNS text
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.logged_rows_in(batch_size integer) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN GREATEST((batch_size / 10), 1);

CREATE FUNCTION freshet.mark_notifications_read(account integer, up_to bigint) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.mark_seen(account integer, ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.may_moderate(actor integer, group_id integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.may_post_in(actor integer, group_id integer, is_comment boolean DEFAULT false) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.may_read_group(viewer integer, group_id integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.may_see_account(viewer integer, account integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.may_see_post(viewer integer, post_id bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.may_see_topic(recipient integer, kind text, post bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.member_status(group_id integer, member integer) RETURNS text
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.moderates_any(viewer integer, group_ids integer[]) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.needs_follow(a freshet.notification_parts) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.new_action(k freshet.action_key, comment_id bigint, stored freshet.notification_parts) RETURNS freshet.notification_parts
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.newest_logged_ids(kinds smallint[], actors integer[], after_id bigint, up_to_id bigint, take bigint) RETURNS json
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.newly_hidden_actors(recipient integer) RETURNS integer[]
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.non_ascii_part(key text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION freshet.notification_clock(recipient integer) RETURNS bigint
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.notification_json(n freshet.notifications, hidden integer[]) RETURNS json
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.notification_marker(recipient integer) RETURNS bigint
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.notification_page(recipient integer, after_position bigint, after_id bigint, take integer) RETURNS SETOF json
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.notification_to_join(a freshet.notification_parts) RETURNS bigint
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.notified_moderators(group_number bigint, asker integer) RETURNS SETOF integer
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.notify_of_audience(post freshet.posts) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.notify_of_block(a integer, b integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.notify_of_closed_group(group_id integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.notify_of_member(group_id integer, member integer, actor integer, old_status text, new_status text) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.notify_of_post(post freshet.posts) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.notify_users(calls jsonb) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.on_group_closed() RETURNS trigger
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.on_group_deleted() RETURNS trigger
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.outcome_of_keys(actor integer, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.place_action(a freshet.notification_parts, after_position bigint) RETURNS freshet.notification_parts
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.post_field(field text, post_id bigint) RETURNS jsonb
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.post_of_ref(ref jsonb, OUT post_id bigint, OUT is_tie boolean) RETURNS record
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.prune_notifications(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.purge_consumer(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.queue_comment_sweeps(post_ids bigint[]) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.queue_events() RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.queue_notification(kind text, recipient integer, actor integer, post bigint DEFAULT NULL::bigint) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.queue_privacy_change() RETURNS trigger
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.reaction_of_kind(kind text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN starts_with(kind, 'REACTION:'::text) THEN substr(kind, (length('REACTION:'::text) + 1)) ELSE NULL::text END;

CREATE FUNCTION freshet.read_engaged_posts(ids bigint[], max_engagers integer) RETURNS TABLE(id bigint, author_id integer, kind text, weight double precision, total integer, engagers bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.read_log(after_id bigint, max_events integer, revision integer) RETURNS json
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.read_taste(account integer, seeds integer, remembered integer) RETURNS json
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan';

CREATE FUNCTION freshet.recommendation_score(weight double precision, likes integer, reposts integer, replies integer, created_at timestamp with time zone) RETURNS double precision
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (((ln(weight) + ln(((((1 + likes))::double precision + ((2)::double precision * (reposts)::double precision)) + ((3)::double precision * (replies)::double precision)))) / ln((2)::double precision)) + (date_part('epoch'::text, (created_at - '1970-01-01 00:00:00+00'::timestamp with time zone)) / ((12 * 3600))::double precision));

CREATE FUNCTION freshet.record_event(event_type text, actor integer, subject integer, post_id bigint DEFAULT NULL::bigint, details jsonb DEFAULT '{}'::jsonb) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.record_log_after(after_id bigint, w jsonb) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan';

CREATE TABLE freshet.feed_events (
    id bigint NOT NULL,
    kind smallint NOT NULL,
    actor_id integer,
    post_id bigint,
    related_id bigint,
    prev_pulled_id bigint,
    viewer_ids integer[],
    user_ids integer[],
    feed_ids bigint[],
    earlier jsonb
)
PARTITION BY RANGE (id);

CREATE FUNCTION freshet.record_logged_event(e freshet.feed_events, w jsonb) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.record_member_change(group_id integer, member integer, actor integer, old_status text, new_status text) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.record_post_event(event_type text, actor integer, post_id bigint) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.record_raised(actions freshet.notification_parts[], gains integer[]) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.record_views(account integer, ids bigint[], times_ms integer[]) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.recount_last_entry(actor integer) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.refresh_notifications(ids bigint[], count_deltas integer[]) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.refuse(reason text) RETURNS jsonb
    LANGUAGE sql IMMUTABLE
    RETURN jsonb_build_object('refusal', reason);

CREATE FUNCTION freshet.refuse_old_release() RETURNS void
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.replace_post(post freshet.posts, wanted freshet.posts, is_by_host boolean DEFAULT false) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.reply_refusal(actor integer, parent freshet.posts) RETURNS text
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.resolve_mention(keys text[], earlier jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.resolve_mentions(names jsonb, earlier jsonb, OUT mentions jsonb, OUT mention_ids integer[]) RETURNS record
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan';

CREATE FUNCTION freshet.review_actions(hints freshet.notification_outbox[], batch_size integer, OUT keys freshet.action_key[], OUT unfinished freshet.notification_outbox[]) RETURNS record
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.review_mutes(hints freshet.notification_outbox[], batch_size integer) RETURNS freshet.notification_outbox[]
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.reviews_for(hints freshet.notification_outbox[]) RETURNS freshet.notification_outbox[]
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.set_bookmark(actor integer, target_id bigint, is_on boolean, deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.set_hidden(post freshet.posts, is_on boolean) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.set_like(actor integer, target_id bigint, is_on boolean, deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.set_muted_kinds(actor integer, kinds text[], deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.set_reaction(actor integer, target_id bigint, name text, is_on boolean, max_reactions integer, deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.set_shows_reposts(follower integer, followee integer, is_shown boolean) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.set_suspended(account integer, is_on boolean) RETURNS bigint
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.set_thread_muted(actor integer, post_id bigint, is_on boolean, deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.shows_custom_post(recipient integer, post bigint, thread bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.source_feed_id(source jsonb) RETURNS bigint
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.store_viewer_ranking(account integer, digest bigint, asked text, packed bytea, max_kept integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.store_watches(accounts integer[], ids bigint[], times_ms integer[], positions bigint[]) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.sweep_comments(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off';

CREATE FUNCTION freshet.sync_actions(keys freshet.action_key[], comment_ids bigint[]) RETURNS void
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.tag_feed_id(tag text) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN freshet.hashed_feed_id(('tag:'::text || tag));

CREATE FUNCTION freshet.tags_of(post freshet.posts) RETURNS text[]
    LANGUAGE plpgsql IMMUTABLE;

CREATE FUNCTION freshet.take_events(consumer_name text, max_count integer, hold_ms integer, repeats_batch boolean) RETURNS jsonb
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '8s';

CREATE FUNCTION freshet.take_posts(account integer, candidates bigint[], is_all boolean, wanted integer, take_key text, take_request text) RETURNS json
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.takes_comments(post freshet.posts) RETURNS boolean
    LANGUAGE sql IMMUTABLE;

CREATE FUNCTION freshet.thread_of(post freshet.posts) RETURNS bigint
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.thread_of_id(post_id bigint) RETURNS bigint
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.threads_of_topic(kind text, post_id bigint) RETURNS bigint[]
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.track_comment(comment_id bigint) RETURNS SETOF integer
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.type_of_kind(kind text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN freshet.is_custom_kind(kind) THEN substr(kind, ((length('CUSTOM:'::text) + 32) + 2)) ELSE NULL::text END;

CREATE FUNCTION freshet.types_of_consumer(consumer integer) RETURNS text[]
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.unseen_posts(account integer, ids bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off';

CREATE FUNCTION freshet.update_for_host(post freshet.posts, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.upsert_consumer(consumer_name text, types text[], max_consumers integer, deadline_ms bigint) RETURNS jsonb
    LANGUAGE plpgsql
    SET lock_timeout TO '2s';

CREATE FUNCTION freshet.user_exists(account integer) RETURNS boolean
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.user_field(field text, account integer) RETURNS jsonb
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.user_of_ref(ref jsonb) RETURNS integer
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.views_after(account integer, known integer) RETURNS json
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_sort TO 'off';

CREATE FUNCTION freshet.visible_notifications(recipient integer, hidden integer[], after_position bigint, after_id bigint, above bigint, take integer) RETURNS SETOF freshet.notifications
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.watch_interest(watched_ms integer, media jsonb) RETURNS smallint
    LANGUAGE sql IMMUTABLE;

CREATE FUNCTION freshet.without_actors(n freshet.notifications, hidden integer[]) RETURNS freshet.notifications
    LANGUAGE plpgsql STABLE;

CREATE FUNCTION freshet.write_add_to_list(list integer, source jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_approve(actor integer, target integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_approve_waiting(account integer, batch_size integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_block(actor integer, target integer, is_on boolean) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_clean_up_feed(closed_id integer, batch_size integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_create_feed(actor integer, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_custom_notification(w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_delete_feed(actor integer, doomed_id integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_delete_post(actor integer, post_id bigint, is_admin boolean) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_delete_user(account integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_edit(actor integer, post freshet.posts, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_erase_ties(account integer, batch_size integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_follow(actor integer, target integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_follow_feed(actor integer, source jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_follow_with_options(actor integer, target integer, shows_reposts boolean) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_hide(post freshet.posts, new_reason text) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_join_group(actor integer, feed freshet.feeds) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_leave_group(actor integer, group_id integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_lift_suspensions(batch_size integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_member(actor integer, group_id integer, member integer, new_status text) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_mute(actor integer, target integer, is_on boolean) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_mute_word(actor integer, phrase text, folded_phrase text, max_phrases integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_pin(actor integer, profile_id integer, group_id integer, wanted_id bigint) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_post(actor integer, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_recommendable(account integer, is_on boolean) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_remove_from_list(list integer, source jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_report(actor integer, reported integer, w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_repost(actor integer, post freshet.posts, is_pulled boolean) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_suspend(account integer, new_until timestamp with time zone, new_reason text) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_take_out_of_group(actor integer, group_id integer, wanted_id bigint) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_undo_repost(actor integer, target_id bigint) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_unfollow(follower integer, followee integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_unfollow_feed(actor integer, source jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_unhide(post freshet.posts) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_unmute_word(actor integer, folded_phrase text) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_unpin(profile_id integer, group_id integer, pinned_id bigint) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_unsuspend(account integer) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_update_feed(feed freshet.feeds, columns jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_upsert_post(w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_user(w jsonb) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE FUNCTION freshet.write_weight(post freshet.posts, wanted double precision) RETURNS jsonb
    LANGUAGE plpgsql;

CREATE TABLE freshet.authors (
    user_id integer NOT NULL,
    last_entry_id bigint NOT NULL,
    last_pulled_id bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='80');

CREATE TABLE freshet.blocks (
    user_id integer NOT NULL,
    target_id integer NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.comment_sweeps (
    post_id bigint NOT NULL,
    after_id bigint DEFAULT 0 NOT NULL
);

CREATE TABLE freshet.reposts (
    id bigint NOT NULL,
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    author_id integer NOT NULL
);

CREATE VIEW freshet.entries AS
 SELECT posts.id,
    posts.author_id AS actor_id
   FROM freshet.posts
  WHERE ((posts.deleted_at IS NULL) AND (NOT posts.is_comment))
UNION ALL
 SELECT reposts.id,
    reposts.user_id AS actor_id
   FROM freshet.reposts;

CREATE TABLE freshet.erased_subjects (
    digest bytea NOT NULL
);

CREATE TABLE freshet.event_consumer_types (
    type text NOT NULL,
    consumer_id integer NOT NULL
);

CREATE SEQUENCE freshet.event_consumers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.event_consumers_id_seq OWNED BY freshet.event_consumers.id;

CREATE TABLE freshet.event_group_keys (
    feed_id integer NOT NULL,
    key text NOT NULL
);

CREATE TABLE freshet.event_outbox (
    id bigint NOT NULL,
    type text NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    data jsonb NOT NULL,
    consumer_ids integer[]
);

CREATE SEQUENCE freshet.event_outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.event_outbox_id_seq OWNED BY freshet.event_outbox.id;

CREATE TABLE freshet.event_queue (
    consumer_id integer NOT NULL,
    id bigint NOT NULL,
    type text NOT NULL,
    occurred_at timestamp(3) with time zone NOT NULL,
    data jsonb NOT NULL
);

CREATE TABLE freshet.feed_authors (
    author_id integer NOT NULL,
    feed_id bigint NOT NULL
);

CREATE TABLE freshet.feed_changes (
    feed_id bigint NOT NULL,
    event_id bigint NOT NULL
);

CREATE TABLE freshet.feed_posts (
    feed_id bigint NOT NULL,
    post_id bigint NOT NULL
);

CREATE VIEW freshet.feed_entries AS
 SELECT feed_posts.feed_id,
    feed_posts.post_id AS id
   FROM freshet.feed_posts
UNION ALL
 SELECT (0)::bigint AS feed_id,
    posts.id
   FROM freshet.posts
  WHERE ((posts.deleted_at IS NULL) AND (posts.visibility = 'PUBLIC'::text) AND (posts.reply_to_id IS NULL));

CREATE TABLE freshet.feed_follows (
    user_id integer NOT NULL,
    feed_id bigint NOT NULL,
    tag text,
    is_member boolean DEFAULT false NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.feed_head (
    is_singleton boolean DEFAULT true NOT NULL,
    floor_id bigint DEFAULT 0 NOT NULL,
    import_id bigint DEFAULT 0 NOT NULL,
    identity uuid DEFAULT gen_random_uuid() NOT NULL,
    newest_id bigint DEFAULT 0 NOT NULL,
    oldest_revision integer DEFAULT 1 NOT NULL,
    CONSTRAINT feed_head_is_singleton_check CHECK (is_singleton)
);

CREATE TABLE freshet.feed_installation (
    is_singleton boolean DEFAULT true NOT NULL,
    revision integer NOT NULL,
    schema_name text NOT NULL,
    function_names text[] NOT NULL,
    CONSTRAINT feed_installation_is_singleton_check CHECK (is_singleton)
);

CREATE TABLE freshet.feed_list_sources (
    list_id integer NOT NULL,
    user_id integer DEFAULT 0 NOT NULL,
    feed_id bigint DEFAULT 0 NOT NULL,
    tag text,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.feed_markers (
    user_id integer NOT NULL,
    feed_key text NOT NULL COLLATE pg_catalog."C",
    device text NOT NULL,
    feed_id integer NOT NULL,
    "position" bigint NOT NULL,
    cursor text NOT NULL
);

CREATE TABLE freshet.feed_members (
    feed_id integer NOT NULL,
    user_id integer NOT NULL,
    status text NOT NULL,
    "position" bigint NOT NULL,
    CONSTRAINT feed_members_status_check CHECK ((status = ANY (ARRAY['INVITED'::text, 'REQUESTED'::text, 'MEMBER'::text, 'MODERATOR'::text, 'BANNED'::text])))
);

CREATE TABLE freshet.feed_migrations (
    name text NOT NULL,
    checksum text NOT NULL,
    is_adopted boolean DEFAULT false NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL,
    build_claimed_at timestamp with time zone,
    backfilled_to bigint DEFAULT 0 NOT NULL,
    completed_at timestamp with time zone,
    finished_at timestamp with time zone
);

CREATE TABLE freshet.feed_muted_reposters (
    user_id integer NOT NULL,
    target_id integer NOT NULL
);

CREATE TABLE freshet.feed_muted_words (
    user_id integer NOT NULL,
    folded text NOT NULL COLLATE pg_catalog."C",
    phrase text NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.feed_pins (
    user_id integer DEFAULT 0 NOT NULL,
    feed_id integer DEFAULT 0 NOT NULL,
    post_id bigint NOT NULL,
    author_id integer NOT NULL,
    "position" bigint NOT NULL
);

CREATE SEQUENCE freshet.feeds_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.feeds_id_seq OWNED BY freshet.feeds.id;

CREATE TABLE freshet.follow_requests (
    follower_id integer NOT NULL,
    followee_id integer NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.follows (
    follower_id integer NOT NULL,
    followee_id integer NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.likes (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.mutes (
    user_id integer NOT NULL,
    target_id integer NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.notification_changes (
    id bigint NOT NULL,
    recipient_id integer NOT NULL,
    notification_id bigint,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);

CREATE SEQUENCE freshet.notification_changes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.notification_changes_id_seq OWNED BY freshet.notification_changes.id;

CREATE TABLE freshet.notification_commenters (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    last_comment_id bigint NOT NULL
);

CREATE TABLE freshet.notification_keys (
    recipient_id integer NOT NULL,
    idempotency_key text NOT NULL,
    input_digest text NOT NULL,
    notification_id bigint
);

CREATE TABLE freshet.notification_markers (
    user_id integer NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.notification_muted_kinds (
    user_id integer NOT NULL,
    kind text NOT NULL
);

CREATE TABLE freshet.notification_muted_threads (
    user_id integer NOT NULL,
    thread_id bigint NOT NULL
);

CREATE SEQUENCE freshet.notification_outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.notification_outbox_id_seq OWNED BY freshet.notification_outbox.id;

CREATE SEQUENCE freshet.notifications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.notifications_id_seq OWNED BY freshet.notifications.id;

CREATE TABLE freshet.pending_approvals (
    user_id integer NOT NULL
);

CREATE TABLE freshet.post_bookmarks (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    "position" bigint NOT NULL
);

CREATE SEQUENCE freshet.post_count_changes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.post_count_changes_id_seq OWNED BY freshet.post_count_changes.id;

CREATE TABLE freshet.post_counts (
    post_id bigint NOT NULL,
    likes integer DEFAULT 0 NOT NULL,
    reposts integer DEFAULT 0 NOT NULL,
    replies integer DEFAULT 0 NOT NULL,
    version bigint DEFAULT 0 NOT NULL,
    quotes integer DEFAULT 0 NOT NULL,
    reactions integer DEFAULT 0 NOT NULL
);

CREATE SEQUENCE freshet.post_counts_version_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE freshet.post_dismissals (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.post_reactions (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    reaction text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL
);

CREATE TABLE freshet.post_views (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
)
PARTITION BY HASH (user_id);

CREATE TABLE freshet.post_views_0 (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
);

CREATE TABLE freshet.post_views_1 (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
);

CREATE TABLE freshet.post_views_2 (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
);

CREATE TABLE freshet.post_views_3 (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
);

CREATE TABLE freshet.post_views_4 (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
);

CREATE TABLE freshet.post_views_5 (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
);

CREATE TABLE freshet.post_views_6 (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
);

CREATE TABLE freshet.post_views_7 (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    sequence integer NOT NULL
);

CREATE TABLE freshet.post_watch_changes (
    id bigint NOT NULL,
    post_id bigint NOT NULL,
    watches integer NOT NULL
);

CREATE SEQUENCE freshet.post_watch_changes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.post_watch_changes_id_seq OWNED BY freshet.post_watch_changes.id;

CREATE TABLE freshet.post_watch_counts (
    post_id bigint NOT NULL,
    watches integer NOT NULL,
    version bigint NOT NULL
);

CREATE SEQUENCE freshet.post_watch_counts_version_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.post_watch_counts_version_seq OWNED BY freshet.post_watch_counts.version;

CREATE TABLE freshet.post_watches (
    user_id integer NOT NULL,
    post_id bigint NOT NULL,
    watched_ms integer NOT NULL,
    interest smallint NOT NULL,
    "position" bigint NOT NULL
);

CREATE TABLE freshet.rankings (
    id bigint NOT NULL,
    kind text NOT NULL,
    previous_id bigint NOT NULL,
    log_id bigint NOT NULL,
    posts bytea NOT NULL
);
ALTER TABLE ONLY freshet.rankings ALTER COLUMN posts SET STORAGE EXTERNAL;

CREATE TABLE freshet.reaction_counts (
    post_id bigint NOT NULL,
    reaction text NOT NULL COLLATE pg_catalog."C",
    count integer NOT NULL
);

CREATE TABLE freshet.read_markers (
    user_id integer NOT NULL,
    device text NOT NULL,
    "position" bigint NOT NULL,
    cursor text NOT NULL
);

CREATE TABLE freshet.recommendation_takes (
    user_id integer NOT NULL,
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL,
    post_ids bigint[] NOT NULL,
    is_exhausted boolean NOT NULL,
    expires_at_ms bigint NOT NULL
);

CREATE TABLE freshet.reports (
    id bigint NOT NULL,
    reporter_id integer,
    user_id integer,
    post_id bigint,
    reason text NOT NULL,
    text text,
    note text,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    resolved_at timestamp(3) with time zone
);

CREATE SEQUENCE freshet.reports_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.reports_id_seq OWNED BY freshet.reports.id;

CREATE TABLE freshet.sanctions (
    id bigint NOT NULL,
    user_id integer NOT NULL,
    post_id bigint,
    reason text,
    until timestamp(3) with time zone
);

CREATE SEQUENCE freshet.users_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE freshet.users_id_seq OWNED BY freshet.users.id;

CREATE TABLE freshet.viewer_rankings (
    user_id integer NOT NULL,
    id bigint NOT NULL,
    request text NOT NULL,
    posts bytea NOT NULL,
    expires_at_ms bigint NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY freshet.viewer_rankings ALTER COLUMN posts SET STORAGE EXTERNAL;

ALTER TABLE ONLY freshet.post_views ATTACH PARTITION freshet.post_views_0 FOR VALUES WITH (modulus 8, remainder 0);

ALTER TABLE ONLY freshet.post_views ATTACH PARTITION freshet.post_views_1 FOR VALUES WITH (modulus 8, remainder 1);

ALTER TABLE ONLY freshet.post_views ATTACH PARTITION freshet.post_views_2 FOR VALUES WITH (modulus 8, remainder 2);

ALTER TABLE ONLY freshet.post_views ATTACH PARTITION freshet.post_views_3 FOR VALUES WITH (modulus 8, remainder 3);

ALTER TABLE ONLY freshet.post_views ATTACH PARTITION freshet.post_views_4 FOR VALUES WITH (modulus 8, remainder 4);

ALTER TABLE ONLY freshet.post_views ATTACH PARTITION freshet.post_views_5 FOR VALUES WITH (modulus 8, remainder 5);

ALTER TABLE ONLY freshet.post_views ATTACH PARTITION freshet.post_views_6 FOR VALUES WITH (modulus 8, remainder 6);

ALTER TABLE ONLY freshet.post_views ATTACH PARTITION freshet.post_views_7 FOR VALUES WITH (modulus 8, remainder 7);

ALTER TABLE ONLY freshet.event_consumers ALTER COLUMN id SET DEFAULT nextval('freshet.event_consumers_id_seq'::regclass);

ALTER TABLE ONLY freshet.event_outbox ALTER COLUMN id SET DEFAULT nextval('freshet.event_outbox_id_seq'::regclass);

ALTER TABLE ONLY freshet.feeds ALTER COLUMN id SET DEFAULT nextval('freshet.feeds_id_seq'::regclass);

ALTER TABLE ONLY freshet.notification_changes ALTER COLUMN id SET DEFAULT nextval('freshet.notification_changes_id_seq'::regclass);

ALTER TABLE ONLY freshet.notification_outbox ALTER COLUMN id SET DEFAULT nextval('freshet.notification_outbox_id_seq'::regclass);

ALTER TABLE ONLY freshet.notifications ALTER COLUMN id SET DEFAULT nextval('freshet.notifications_id_seq'::regclass);

ALTER TABLE ONLY freshet.post_count_changes ALTER COLUMN id SET DEFAULT nextval('freshet.post_count_changes_id_seq'::regclass);

ALTER TABLE ONLY freshet.post_watch_changes ALTER COLUMN id SET DEFAULT nextval('freshet.post_watch_changes_id_seq'::regclass);

ALTER TABLE ONLY freshet.post_watch_counts ALTER COLUMN version SET DEFAULT nextval('freshet.post_watch_counts_version_seq'::regclass);

ALTER TABLE ONLY freshet.reports ALTER COLUMN id SET DEFAULT nextval('freshet.reports_id_seq'::regclass);

ALTER TABLE ONLY freshet.users ALTER COLUMN id SET DEFAULT nextval('freshet.users_id_seq'::regclass);

ALTER TABLE ONLY freshet.authors
    ADD CONSTRAINT authors_pkey PRIMARY KEY (user_id);

ALTER TABLE ONLY freshet.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (user_id, target_id);

ALTER TABLE ONLY freshet.comment_sweeps
    ADD CONSTRAINT comment_sweeps_pkey PRIMARY KEY (post_id);

ALTER TABLE ONLY freshet.erased_subjects
    ADD CONSTRAINT erased_subjects_pkey PRIMARY KEY (digest);

ALTER TABLE ONLY freshet.event_consumer_types
    ADD CONSTRAINT event_consumer_types_pkey PRIMARY KEY (type, consumer_id);

ALTER TABLE ONLY freshet.event_consumers
    ADD CONSTRAINT event_consumers_name_key UNIQUE (name);

ALTER TABLE ONLY freshet.event_consumers
    ADD CONSTRAINT event_consumers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.event_group_keys
    ADD CONSTRAINT event_group_keys_pkey PRIMARY KEY (feed_id);

ALTER TABLE ONLY freshet.event_outbox
    ADD CONSTRAINT event_outbox_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.event_queue
    ADD CONSTRAINT event_queue_pkey PRIMARY KEY (consumer_id, id);

ALTER TABLE ONLY freshet.feed_authors
    ADD CONSTRAINT feed_authors_pkey PRIMARY KEY (author_id, feed_id);

ALTER TABLE ONLY freshet.feed_changes
    ADD CONSTRAINT feed_changes_pkey PRIMARY KEY (feed_id, event_id);

ALTER TABLE ONLY freshet.feed_events
    ADD CONSTRAINT feed_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.feed_follows
    ADD CONSTRAINT feed_follows_pkey PRIMARY KEY (user_id, feed_id);

ALTER TABLE ONLY freshet.feed_head
    ADD CONSTRAINT feed_head_pkey PRIMARY KEY (is_singleton);

ALTER TABLE ONLY freshet.feed_installation
    ADD CONSTRAINT feed_installation_pkey PRIMARY KEY (is_singleton);

ALTER TABLE ONLY freshet.feed_list_sources
    ADD CONSTRAINT feed_list_sources_pkey PRIMARY KEY (list_id, user_id, feed_id);

ALTER TABLE ONLY freshet.feed_markers
    ADD CONSTRAINT feed_markers_pkey PRIMARY KEY (user_id, feed_key, device);

ALTER TABLE ONLY freshet.feed_members
    ADD CONSTRAINT feed_members_pkey PRIMARY KEY (user_id, feed_id);

ALTER TABLE ONLY freshet.feed_migrations
    ADD CONSTRAINT feed_migrations_pkey PRIMARY KEY (name);

ALTER TABLE ONLY freshet.feed_muted_reposters
    ADD CONSTRAINT feed_muted_reposters_pkey PRIMARY KEY (user_id, target_id);

ALTER TABLE ONLY freshet.feed_muted_words
    ADD CONSTRAINT feed_muted_words_pkey PRIMARY KEY (user_id, folded);

ALTER TABLE ONLY freshet.feed_pins
    ADD CONSTRAINT feed_pins_pkey PRIMARY KEY (user_id, feed_id, post_id);

ALTER TABLE ONLY freshet.feed_posts
    ADD CONSTRAINT feed_posts_pkey PRIMARY KEY (feed_id, post_id);

ALTER TABLE ONLY freshet.feeds
    ADD CONSTRAINT feeds_creator_id_idempotency_key_key UNIQUE (creator_id, idempotency_key);

ALTER TABLE ONLY freshet.feeds
    ADD CONSTRAINT feeds_key_key UNIQUE (key);

ALTER TABLE ONLY freshet.feeds
    ADD CONSTRAINT feeds_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.follow_requests
    ADD CONSTRAINT follow_requests_pkey PRIMARY KEY (follower_id, followee_id);

ALTER TABLE ONLY freshet.follows
    ADD CONSTRAINT follows_pkey PRIMARY KEY (follower_id, followee_id);

ALTER TABLE ONLY freshet.likes
    ADD CONSTRAINT likes_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.mutes
    ADD CONSTRAINT mutes_pkey PRIMARY KEY (user_id, target_id);

ALTER TABLE ONLY freshet.notification_changes
    ADD CONSTRAINT notification_changes_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.notification_commenters
    ADD CONSTRAINT notification_commenters_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.notification_keys
    ADD CONSTRAINT notification_keys_pkey PRIMARY KEY (recipient_id, idempotency_key);

ALTER TABLE ONLY freshet.notification_markers
    ADD CONSTRAINT notification_markers_pkey PRIMARY KEY (user_id);

ALTER TABLE ONLY freshet.notification_muted_kinds
    ADD CONSTRAINT notification_muted_kinds_pkey PRIMARY KEY (user_id, kind);

ALTER TABLE ONLY freshet.notification_muted_threads
    ADD CONSTRAINT notification_muted_threads_pkey PRIMARY KEY (user_id, thread_id);

ALTER TABLE ONLY freshet.notification_outbox
    ADD CONSTRAINT notification_outbox_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.notification_parts
    ADD CONSTRAINT notification_parts_pkey PRIMARY KEY (recipient_id, actor_id, kind, post_id);

ALTER TABLE ONLY freshet.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.pending_approvals
    ADD CONSTRAINT pending_approvals_pkey PRIMARY KEY (user_id);

ALTER TABLE ONLY freshet.post_bookmarks
    ADD CONSTRAINT post_bookmarks_pkey PRIMARY KEY (post_id, user_id);

ALTER TABLE ONLY freshet.post_count_changes
    ADD CONSTRAINT post_count_changes_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.post_counts
    ADD CONSTRAINT post_counts_pkey PRIMARY KEY (post_id);

ALTER TABLE ONLY freshet.post_dismissals
    ADD CONSTRAINT post_dismissals_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_reactions
    ADD CONSTRAINT post_reactions_pkey PRIMARY KEY (user_id, post_id, reaction);

ALTER TABLE ONLY freshet.post_views
    ADD CONSTRAINT post_views_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_views_0
    ADD CONSTRAINT post_views_0_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_views_1
    ADD CONSTRAINT post_views_1_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_views_2
    ADD CONSTRAINT post_views_2_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_views_3
    ADD CONSTRAINT post_views_3_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_views_4
    ADD CONSTRAINT post_views_4_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_views_5
    ADD CONSTRAINT post_views_5_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_views_6
    ADD CONSTRAINT post_views_6_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_views_7
    ADD CONSTRAINT post_views_7_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.post_watch_changes
    ADD CONSTRAINT post_watch_changes_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.post_watch_counts
    ADD CONSTRAINT post_watch_counts_pkey PRIMARY KEY (post_id);

ALTER TABLE ONLY freshet.post_watches
    ADD CONSTRAINT post_watches_pkey PRIMARY KEY (user_id, post_id);

ALTER TABLE ONLY freshet.posts
    ADD CONSTRAINT posts_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.rankings
    ADD CONSTRAINT rankings_kind_previous_id_key UNIQUE (kind, previous_id);

ALTER TABLE ONLY freshet.rankings
    ADD CONSTRAINT rankings_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.reaction_counts
    ADD CONSTRAINT reaction_counts_pkey PRIMARY KEY (post_id, reaction);

ALTER TABLE ONLY freshet.read_markers
    ADD CONSTRAINT read_markers_pkey PRIMARY KEY (user_id, device);

ALTER TABLE ONLY freshet.recommendation_takes
    ADD CONSTRAINT recommendation_takes_pkey PRIMARY KEY (user_id, idempotency_key);

ALTER TABLE ONLY freshet.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.reposts
    ADD CONSTRAINT reposts_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.reposts
    ADD CONSTRAINT reposts_post_id_user_id_key UNIQUE (post_id, user_id);

ALTER TABLE ONLY freshet.sanctions
    ADD CONSTRAINT sanctions_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.sanctions
    ADD CONSTRAINT sanctions_post_id_key UNIQUE (post_id);

ALTER TABLE ONLY freshet.users
    ADD CONSTRAINT users_external_id_key UNIQUE (external_id);

ALTER TABLE ONLY freshet.users
    ADD CONSTRAINT users_handle_key_key UNIQUE (handle_key);

ALTER TABLE ONLY freshet.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);

ALTER TABLE ONLY freshet.viewer_rankings
    ADD CONSTRAINT viewer_rankings_pkey PRIMARY KEY (user_id, id);

CREATE INDEX blocks_target_id_idx ON freshet.blocks USING btree (target_id);

CREATE INDEX feed_changes_event_id_idx ON freshet.feed_changes USING btree (event_id);

CREATE INDEX feed_events_actor_id_id_idx ON ONLY freshet.feed_events USING btree (actor_id, id);

CREATE INDEX feed_events_far_reaching_idx ON ONLY freshet.feed_events USING btree (id) WHERE ((kind >= 4) AND (kind <= 8));

CREATE INDEX feed_follows_outsiders_idx ON freshet.feed_follows USING btree (feed_id) WHERE ((NOT is_member) AND (tag IS NULL));

CREATE INDEX feed_list_sources_user_id_feed_id_idx ON freshet.feed_list_sources USING btree (user_id, feed_id);

CREATE INDEX feed_members_feed_id_status_position_user_id_idx ON freshet.feed_members USING btree (feed_id, status, "position", user_id);

CREATE INDEX feed_members_user_id_status_position_idx ON freshet.feed_members USING btree (user_id, status, "position");

CREATE INDEX feed_muted_reposters_target_id_idx ON freshet.feed_muted_reposters USING btree (target_id);

CREATE INDEX feed_pins_author_id_idx ON freshet.feed_pins USING btree (author_id);

CREATE INDEX feeds_cleanup_idx ON freshet.feeds USING btree (id) WHERE needs_cleanup;

CREATE INDEX feeds_lists_idx ON freshet.feeds USING btree (owner_id, id) WHERE ((owner_id IS NOT NULL) AND (deleted_at IS NULL));

CREATE INDEX follow_requests_followee_id_position_follower_id_idx ON freshet.follow_requests USING btree (followee_id, "position", follower_id);

CREATE INDEX follows_followee_id_position_follower_id_idx ON freshet.follows USING btree (followee_id, "position", follower_id);

CREATE INDEX follows_follower_id_position_followee_id_idx ON freshet.follows USING btree (follower_id, "position", followee_id);

CREATE INDEX likes_post_id_position_user_id_idx ON freshet.likes USING btree (post_id, "position", user_id);

CREATE INDEX likes_user_id_position_post_id_idx ON freshet.likes USING btree (user_id, "position", post_id);

CREATE INDEX mutes_target_id_idx ON freshet.mutes USING btree (target_id);

CREATE INDEX notification_commenters_post_id_last_comment_id_idx ON freshet.notification_commenters USING btree (post_id, last_comment_id);

CREATE INDEX notification_outbox_relations_idx ON freshet.notification_outbox USING btree (recipient_id) WHERE (kind = 'RELATION'::text);

CREATE INDEX notification_outbox_suspensions_idx ON freshet.notification_outbox USING btree (actor_id) WHERE (kind = 'SUSPENSION'::text);

CREATE INDEX notification_parts_actor_id_recipient_id_kind_post_id_idx ON freshet.notification_parts USING btree (actor_id, recipient_id, kind, post_id);

CREATE INDEX notification_parts_by_author_idx ON freshet.notification_parts USING btree (COALESCE(commented_author_id, actor_id), recipient_id, post_id, actor_id, kind) WHERE (kind = ANY (ARRAY['REPLY'::text, 'QUOTE'::text, 'MENTION'::text, 'THREAD'::text]));

CREATE INDEX notification_parts_by_comment_idx ON freshet.notification_parts USING btree (comment_id, recipient_id) WHERE (comment_id IS NOT NULL);

CREATE INDEX notification_parts_by_commenter_idx ON freshet.notification_parts USING btree (commented_author_id, actor_id, recipient_id, post_id, kind) WHERE (commented_author_id IS NOT NULL);

CREATE INDEX notification_parts_by_group_idx ON freshet.notification_parts USING btree (group_id, recipient_id, post_id, actor_id, kind) WHERE (group_id IS NOT NULL);

CREATE INDEX notification_parts_by_post_idx ON freshet.notification_parts USING btree (COALESCE(commented_post_id, post_id), recipient_id, post_id, actor_id, kind) WHERE (kind = ANY (ARRAY['REPLY'::text, 'QUOTE'::text, 'MENTION'::text, 'THREAD'::text]));

CREATE INDEX notification_parts_custom_by_author_idx ON freshet.notification_parts USING btree (COALESCE(commented_author_id, custom_author_id), recipient_id, actor_id, kind) WHERE (custom_author_id IS NOT NULL);

CREATE INDEX notification_parts_custom_by_commenter_idx ON freshet.notification_parts USING btree (custom_author_id, recipient_id, actor_id, kind) WHERE ((custom_author_id IS NOT NULL) AND (commented_author_id IS NOT NULL));

CREATE INDEX notification_parts_custom_by_post_idx ON freshet.notification_parts USING btree (custom_post_id, recipient_id, actor_id, kind) WHERE (custom_post_id IS NOT NULL);

CREATE INDEX notification_parts_custom_by_thread_idx ON freshet.notification_parts USING btree (custom_thread_id, recipient_id, actor_id, kind) WHERE (custom_thread_id IS NOT NULL);

CREATE INDEX notification_parts_ended_idx ON freshet.notification_parts USING btree (ended_at) WHERE (ended_at IS NOT NULL);

CREATE INDEX notification_parts_notification_id_is_shown_position_idx ON freshet.notification_parts USING btree (notification_id, is_shown, "position");

CREATE INDEX notifications_list_idx ON freshet.notifications USING btree (recipient_id, "position", id) WHERE (actor_count > 0);

CREATE INDEX notifications_recipient_id_post_id_kind_id_idx ON freshet.notifications USING btree (recipient_id, post_id, kind, id);

CREATE INDEX post_bookmarks_user_id_position_post_id_idx ON freshet.post_bookmarks USING btree (user_id, "position", post_id);

CREATE INDEX post_count_changes_post_id_idx ON freshet.post_count_changes USING btree (post_id);

CREATE INDEX post_counts_version_idx ON freshet.post_counts USING btree (version);

CREATE INDEX post_dismissals_user_id_position_post_id_idx ON freshet.post_dismissals USING btree (user_id, "position", post_id);

CREATE INDEX post_reactions_post_id_reaction_position_user_id_idx ON freshet.post_reactions USING btree (post_id, reaction, "position", user_id);

CREATE UNIQUE INDEX post_views_sequence_idx ON ONLY freshet.post_views USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE UNIQUE INDEX post_views_0_user_id_sequence_post_id_idx ON freshet.post_views_0 USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE UNIQUE INDEX post_views_1_user_id_sequence_post_id_idx ON freshet.post_views_1 USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE UNIQUE INDEX post_views_2_user_id_sequence_post_id_idx ON freshet.post_views_2 USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE UNIQUE INDEX post_views_3_user_id_sequence_post_id_idx ON freshet.post_views_3 USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE UNIQUE INDEX post_views_4_user_id_sequence_post_id_idx ON freshet.post_views_4 USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE UNIQUE INDEX post_views_5_user_id_sequence_post_id_idx ON freshet.post_views_5 USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE UNIQUE INDEX post_views_6_user_id_sequence_post_id_idx ON freshet.post_views_6 USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE UNIQUE INDEX post_views_7_user_id_sequence_post_id_idx ON freshet.post_views_7 USING btree (user_id, sequence) INCLUDE (post_id) WHERE (sequence > 0);

CREATE INDEX post_watch_counts_version_idx ON freshet.post_watch_counts USING btree (version);

CREATE INDEX post_watches_by_post_idx ON freshet.post_watches USING btree (post_id, "position") INCLUDE (user_id, interest) WHERE (interest > 0);

CREATE INDEX post_watches_by_user_idx ON freshet.post_watches USING btree (user_id, "position") INCLUDE (post_id, interest) WHERE (interest > 0);

CREATE INDEX posts_by_commenter_idx ON freshet.posts USING btree (thread_id, author_id, id) WHERE ((deleted_at IS NULL) AND is_comment);

CREATE INDEX posts_by_external_id_idx ON freshet.posts USING btree (external_id, is_from_host, deleted_at) WHERE (external_id IS NOT NULL);

CREATE INDEX posts_comments_idx ON freshet.posts USING btree (author_id, id) WHERE ((deleted_at IS NULL) AND is_comment);

CREATE INDEX posts_deleted_idx ON freshet.posts USING btree (author_id) WHERE (deleted_at IS NOT NULL);

CREATE INDEX posts_entries_idx ON freshet.posts USING btree (author_id, id) WHERE ((deleted_at IS NULL) AND (NOT is_comment));

CREATE UNIQUE INDEX posts_external_id_key ON freshet.posts USING btree (author_id, external_id) WHERE (external_id IS NOT NULL);

CREATE UNIQUE INDEX posts_idempotency_key ON freshet.posts USING btree (author_id, idempotency_key) WHERE (idempotency_key IS NOT NULL);

CREATE UNIQUE INDEX posts_import_key ON freshet.posts USING btree (author_id, input_digest) WHERE ((input_digest IS NOT NULL) AND (idempotency_key IS NULL));

CREATE INDEX posts_public_idx ON freshet.posts USING btree (id) WHERE ((deleted_at IS NULL) AND (visibility = 'PUBLIC'::text) AND (reply_to_id IS NULL));

CREATE INDEX posts_replies_idx ON freshet.posts USING btree (reply_to_id, id) WHERE ((reply_to_id IS NOT NULL) AND (deleted_at IS NULL));

CREATE INDEX posts_unfiled_idx ON freshet.posts USING btree (id) WHERE ((text_tags IS NULL) AND (deleted_at IS NULL));

CREATE INDEX reaction_counts_post_id_count_reaction_idx ON freshet.reaction_counts USING btree (post_id, count DESC, reaction);

CREATE INDEX recommendation_takes_expires_at_ms_idx ON freshet.recommendation_takes USING btree (expires_at_ms);

CREATE INDEX reports_open_by_reporter_idx ON freshet.reports USING btree (reporter_id, post_id, user_id) WHERE (resolved_at IS NULL);

CREATE INDEX reports_open_idx ON freshet.reports USING btree (id) WHERE (resolved_at IS NULL);

CREATE INDEX reports_reporter_id_created_at_idx ON freshet.reports USING btree (reporter_id, created_at);

CREATE INDEX reports_user_id_idx ON freshet.reports USING btree (user_id);

CREATE INDEX reposts_author_id_user_id_idx ON freshet.reposts USING btree (author_id, user_id);

CREATE INDEX reposts_post_id_id_idx ON freshet.reposts USING btree (post_id, id);

CREATE INDEX reposts_user_id_id_idx ON freshet.reposts USING btree (user_id, id);

CREATE INDEX sanctions_ending_idx ON freshet.sanctions USING btree (until) WHERE (until IS NOT NULL);

CREATE UNIQUE INDEX sanctions_suspensions_idx ON freshet.sanctions USING btree (user_id) WHERE (post_id IS NULL);

CREATE INDEX sanctions_user_id_id_idx ON freshet.sanctions USING btree (user_id, id);

CREATE INDEX users_ascii_skeleton_idx ON freshet.users USING btree (freshet.ascii_skeleton(handle_key)) WHERE (octet_length(handle_key) = length(handle_key));

CREATE INDEX users_deleted_idx ON freshet.users USING btree (id) WHERE (deleted_at IS NOT NULL);

CREATE INDEX users_handle_skeleton_idx ON freshet.users USING btree (handle_skeleton) WHERE (octet_length(handle_key) > length(handle_key));

CREATE INDEX viewer_rankings_expires_at_ms_idx ON freshet.viewer_rankings USING btree (expires_at_ms);

ALTER INDEX freshet.post_views_pkey ATTACH PARTITION freshet.post_views_0_pkey;

ALTER INDEX freshet.post_views_sequence_idx ATTACH PARTITION freshet.post_views_0_user_id_sequence_post_id_idx;

ALTER INDEX freshet.post_views_pkey ATTACH PARTITION freshet.post_views_1_pkey;

ALTER INDEX freshet.post_views_sequence_idx ATTACH PARTITION freshet.post_views_1_user_id_sequence_post_id_idx;

ALTER INDEX freshet.post_views_pkey ATTACH PARTITION freshet.post_views_2_pkey;

ALTER INDEX freshet.post_views_sequence_idx ATTACH PARTITION freshet.post_views_2_user_id_sequence_post_id_idx;

ALTER INDEX freshet.post_views_pkey ATTACH PARTITION freshet.post_views_3_pkey;

ALTER INDEX freshet.post_views_sequence_idx ATTACH PARTITION freshet.post_views_3_user_id_sequence_post_id_idx;

ALTER INDEX freshet.post_views_pkey ATTACH PARTITION freshet.post_views_4_pkey;

ALTER INDEX freshet.post_views_sequence_idx ATTACH PARTITION freshet.post_views_4_user_id_sequence_post_id_idx;

ALTER INDEX freshet.post_views_pkey ATTACH PARTITION freshet.post_views_5_pkey;

ALTER INDEX freshet.post_views_sequence_idx ATTACH PARTITION freshet.post_views_5_user_id_sequence_post_id_idx;

ALTER INDEX freshet.post_views_pkey ATTACH PARTITION freshet.post_views_6_pkey;

ALTER INDEX freshet.post_views_sequence_idx ATTACH PARTITION freshet.post_views_6_user_id_sequence_post_id_idx;

ALTER INDEX freshet.post_views_pkey ATTACH PARTITION freshet.post_views_7_pkey;

ALTER INDEX freshet.post_views_sequence_idx ATTACH PARTITION freshet.post_views_7_user_id_sequence_post_id_idx;

CREATE TRIGGER group_closed AFTER UPDATE OF is_private, deleted_at ON freshet.feeds FOR EACH ROW WHEN (((new.kind = 'GROUP'::text) AND ((old.is_private IS DISTINCT FROM new.is_private) OR (old.deleted_at IS DISTINCT FROM new.deleted_at)))) EXECUTE FUNCTION freshet.on_group_closed();

CREATE TRIGGER group_deleted AFTER UPDATE OF key ON freshet.feeds FOR EACH ROW WHEN (((new.kind = 'GROUP'::text) AND (old.key IS NOT NULL) AND (new.key IS NULL))) EXECUTE FUNCTION freshet.on_group_deleted();

CREATE TRIGGER privacy_changed AFTER UPDATE OF is_private ON freshet.users FOR EACH ROW WHEN ((old.is_private <> new.is_private)) EXECUTE FUNCTION freshet.queue_privacy_change();
