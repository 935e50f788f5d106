/** For a transaction that takes as long as its data needs. `SET` would fail before PostgreSQL 17, which brought the setting. */
export const LIFT_TRANSACTION_TIMEOUT =
  "SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout'";
