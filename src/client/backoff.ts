const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 15_000;

/** Waits longer after each failure, by a random amount so that a restarted server is not rushed. */
export function backOff(failures: number, atLeastMs: number, signal: AbortSignal): Promise<void> {
  const delayMs = Math.min(FIRST_DELAY_MS * 2 ** failures, MAX_DELAY_MS) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, atLeastMs + delayMs);
    signal.addEventListener('abort', wake);
  });
}
