export type Defer = (step: () => unknown) => void;

/** Runs `work`, then the steps that it deferred, last first. Every step runs, whatever fails. */
export async function withCleanup<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const steps: (() => unknown)[] = [];
  const unwind = async (): Promise<void> => {
    try {
      await steps.pop()?.();
    } finally {
      if (steps.length > 0) await unwind();
    }
  };
  try {
    return await work((step) => steps.push(step));
  } finally {
    await unwind();
  }
}
