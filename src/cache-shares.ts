import type { Config } from './config.js';

/** What part of FRESHET_CACHE_MB each cache may fill, in percent. They add up to 100. */
const SHARES = {
  posts: 38,
  users: 15,
  viewers: 12,
  reposts: 4,
  feeds: 3,
  feedEntries: 3,
  recommendations: 25,
};

export const cacheBytes = ({ cacheMb }: Pick<Config, 'cacheMb'>, cache: keyof typeof SHARES) =>
  (SHARES[cache] / 100) * cacheMb * 2 ** 20;
