/** A figure over several rounds. */
export interface Spread {
  median: number;
  min: number;
  max: number;
}

export function percentile(values: readonly number[], share: number): number {
  if (values.length === 0) throw new Error('Nothing was measured.');
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(place)]!, sorted[Math.ceil(place)]!];
  return below + (above - below) * (place % 1);
}

export const median = (values: readonly number[]) => percentile(values, 0.5);

export const spreadOf = (values: readonly number[]): Spread => ({
  median: median(values),
  min: Math.min(...values),
  max: Math.max(...values),
});

/** Round by round, so that a slow spell of the machine cancels out. */
export const ratioOf = (above: readonly number[], below: readonly number[]) =>
  spreadOf(above.map((value, round) => value / below[round]!));

export const highest = (spreads: Spread[]) => spreads.reduce((a, b) => (b.median > a.median ? b : a));

/** Gives each contender a turn in each round, with another going first each time. Returns each one's turns. */
export async function interleave<const Contenders extends readonly unknown[], Turn>(
  rounds: number,
  contenders: Contenders,
  takeTurn: (contender: Contenders[number], round: number) => Promise<Turn>,
): Promise<{ -readonly [Index in keyof Contenders]: Turn[] }> {
  const turns = contenders.map((): Turn[] => []);
  for (let round = 0; round < rounds; round++) {
    for (let place = 0; place < contenders.length; place++) {
      const index = (round + place) % contenders.length;
      turns[index]!.push(await takeTurn(contenders[index], round));
    }
  }
  return turns as never;
}

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const startedAtMs = performance.now();
  await work();
  return performance.now() - startedAtMs;
}

/** Runs the work again and again, for about so long. */
export async function medianTimeMs(work: () => Promise<unknown>, durationMs: number): Promise<number> {
  const endsAtMs = performance.now() + durationMs;
  const timesMs = [];
  do timesMs.push(await timeMs(work));
  while (performance.now() < endsAtMs);
  return median(timesMs);
}
