import { z } from 'zod';

export const MAX_HANDLE_LENGTH = 40;

// Many scripts write their vowels as marks, which Unicode does not count as letters.
const HANDLE = `[\\p{L}\\p{Nd}_][\\p{L}\\p{M}\\p{Nd}_]{0,${MAX_HANDLE_LENGTH - 1}}`;
const WHOLE_HANDLE = new RegExp(`^${HANDLE}$`, 'u');
// Not within a word, an e-mail address or a URL's path.
const MENTION = new RegExp(`(?<![\\p{L}\\p{M}\\p{Nd}_@/])@(${HANDLE})(?![\\p{L}\\p{M}\\p{Nd}_@])`, 'gu');

export const handle = z
  .string({ error: 'must be text' })
  .regex(WHOLE_HANDLE, `must be 1 to ${MAX_HANDLE_LENGTH} letters, digits or underscores`);

/** The form in which handles are compared: the same for every letter case and Unicode spelling. */
export function handleKey(handle: string): string {
  return handle
    .replace(/^@/, '')
    .normalize('NFKC')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ');
}

/** Later mentions stay plain text. */
const MAX_MENTIONS = 50;

/** The keys of the handles that a text mentions, in order and without repeats. */
export function mentionedKeys(text: string): string[] {
  if (!text.includes('@')) return [];
  const keys = new Set(Array.from(text.matchAll(MENTION), ([mention]) => handleKey(mention)));
  return [...keys].slice(0, MAX_MENTIONS);
}
