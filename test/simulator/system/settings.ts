import { Random } from '../random.js';

export type Settings = ReturnType<typeof settingsFor>;

/** No two neighbours are the same, so that the next seed's settings are always a change of mode. */
const DELIVERIES = ['push', 'hybrid', 'push', 'hybrid', 'pull', 'hybrid'];

/** Small enough, on one seed or another, that each tier has to answer for the one above it. */
export function settingsFor(seed: number) {
  const random = new Random(seed, 'settings');
  return {
    FRESHET_DELIVERY: DELIVERIES.at(seed % DELIVERIES.length)!,
    FRESHET_INBOX_SIZE: random.pick([3, 8, 25, 100, 800]),
    FRESHET_RECENT_ENTRIES: random.pick([0, 5, 20, 20, 50, 50, 100_000]),
    FRESHET_PUSH_LIMIT: random.pick([4, 7, 10]),
    FRESHET_CACHE_MB: random.pick([1, 1, 256]),
  };
}
