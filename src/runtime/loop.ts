import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';

export interface Loop {
  /** Resolves once the step in progress has ended. */
  stop(): Promise<void>;
}

const MIN_RETRY_MS = 500;

/**
 * Runs a background step again and again: at once while it returns true (more work is waiting), and
 * otherwise after a pause. A failing step is retried, and logged once until it succeeds again.
 */
export function startLoop(
  { name, intervalMs, logger }: { name: string; intervalMs: number; logger: Logger },
  step: (stopping: AbortSignal) => Promise<boolean | void>,
): Loop {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function run() {
    let isFailing = false;
    while (!signal.aborted) {
      let pauseMs = intervalMs;
      try {
        if (await step(signal)) pauseMs = 0;
        if (isFailing) logger.info({ job: name }, 'background job recovered');
        isFailing = false;
      } catch (err) {
        if (!isFailing && !signal.aborted) logger.warn({ job: name, err }, 'background job failed; retrying');
        isFailing = true;
        pauseMs = Math.max(intervalMs, MIN_RETRY_MS);
      }
      await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    }
  }

  const running = run();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}
