const SHUTDOWN_TIMEOUT_MS = 30_000;

/**
 * Resolves when the process is asked to stop, which it then has 30 seconds to do. Repeats are ignored:
 * under npm, one Ctrl+C arrives twice.
 */
export function stopRequested(signals: NodeJS.Signals[] = ['SIGTERM', 'SIGINT']): Promise<void> {
  const requested = new Promise<void>((resolve) => {
    for (const signal of signals) process.on(signal, () => resolve());
  });
  return requested.then(() => {
    setTimeout(() => {
      console.error(`Freshet did not stop within ${SHUTDOWN_TIMEOUT_MS / 1000} seconds, and is ending now.`);
      process.exit(1);
    }, SHUTDOWN_TIMEOUT_MS).unref();
  });
}
