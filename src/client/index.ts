import { Timeline } from './timeline.js';
import type { LiveTimeline, TimelineOptions } from './types.js';

export { FreshetError } from './errors.js';
export type { LiveTimeline, TimelineItem, TimelineOptions, TimelineSnapshot } from './types.js';

/**
 * Loads a user's timeline and keeps it current until it is closed. The type arguments describe what
 * `postFields` and `reposterFields` select.
 */
export function watchTimeline<Post = Record<string, unknown>, Reposter = Record<string, unknown>>(
  options: TimelineOptions,
): LiveTimeline<Post, Reposter> {
  return new Timeline(options);
}
