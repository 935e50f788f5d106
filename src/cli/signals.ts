const SHUTDOWN_TIMEOUT_MS = 30_000;
const PARENT_CHECK_MS = 250;

/**
 * Resolves when the process is asked to stop, which it then has 30 seconds to do. Repeats are ignored:
 * under npm, one Ctrl+C arrives twice.
 */
export function stopRequested(signals: NodeJS.Signals[] = ['SIGTERM', 'SIGINT']): Promise<void> {
  // Run by npx, or as the whole of an npm script.
  if (/^["']?freshet\b[^&]*$/.test(process.env.npm_lifecycle_script ?? '')) stopWithParent();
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

/** npm forwards SIGTERM to the shell between us, which may die without passing it on. */
export function stopWithParent(): void {
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && process.kill(process.pid, 'SIGTERM'), PARENT_CHECK_MS).unref();
}
