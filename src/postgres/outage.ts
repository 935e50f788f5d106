// SQLSTATE classes: connection, resources, operator intervention. Then a standby, a dropped database, and Prisma's own.
const OUTAGE_CODE = /^(08...|53...|57P..|25006|3D000|P100[1238]|P1017|P2024|P2037|E[A-Z_]{4,})$/;
// pg gives these no code.
const OUTAGE_MESSAGE =
  /Connection terminated|timeout exceeded when trying to connect|Query read timeout|is not queryable|after calling end on the pool|database system is (starting up|shutting down|in recovery|not)|terminating connection/;

/** Whether an error says that PostgreSQL cannot be reached or cannot serve now, so that a retry may work. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code = '', message, cause } = error as NodeJS.ErrnoException;
  return (
    (OUTAGE_CODE.test(code) && !code.startsWith('ERR_')) || OUTAGE_MESSAGE.test(message) || isOutage(cause)
  );
}
