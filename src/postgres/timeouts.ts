/**
 * For a transaction that takes as long as its data needs. It goes through `pg_settings` because a `SET` of
 * `transaction_timeout` would fail before PostgreSQL 17.
 */
export const LIFT_TIMEOUTS = `SELECT set_config(name, '0', true) FROM pg_settings
  WHERE name IN ('statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')`;
