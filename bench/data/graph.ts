import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { seeded } from './random.js';

/** Users are numbered from 1. */
export interface Graph {
  users: number;
  follows: [follower: number, followee: number][];
  source: string;
}

const FOLLOWS_PER_USER = 15;

const CREDITS: Record<string, string> = {
  'musae-github-edges.csv.gz':
    'mutual follows on GitHub, from Rozemberczki, Allen and Sarkar (2021), repository benedekrozemberczki/MUSAE, GPL-3.0',
  'wiki-Vote.txt.gz': "the Stanford Network Analysis Project's wiki-Vote data set",
};

/** Everyone follows someone, and both degrees follow a power law. */
export function generateGraph(users: number): Graph {
  const random = seeded(1);
  const skewed = (power: number) => Math.floor(users * random() ** power);
  const pairs = new Pairs();
  for (let index = 0; index < users * FOLLOWS_PER_USER; index++) {
    pairs.add(index < users ? index + 1 : users - skewed(2), 1 + skewed(3));
  }
  return { users, follows: pairs.list, source: 'a seeded power-law graph' };
}

/** A file in which no pair comes in both directions lists mutual follows, each once. */
export async function readGraph(file: string, credit = CREDITS[basename(file)]): Promise<Graph> {
  const bytes = await readFile(file);
  const rows = (bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes)
    .toString()
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !/^[#%]/.test(line))
    .map((line) => line.split(/[\s,;]+/));
  const [first = '', second = ''] = rows.slice(0, 2).map((row) => row.slice(0, 2).join(''));
  if (/follower/i.test(first) || (/\D/.test(first) && !/\D/.test(second))) rows.shift();

  const ids = new Map<string, number>();
  const idOf = (name: string) => ids.get(name) ?? ids.set(name, ids.size + 1).size;
  const pairs = new Pairs();
  for (const [follower, followee] of rows) {
    if (!follower || !followee) {
      throw new Error(`${file} needs two ids on each line, but one has "${follower}".`);
    }
    pairs.add(idOf(follower), idOf(followee));
  }
  if (pairs.list.length === 0) throw new Error(`${file} has no follows.`);
  if (!pairs.list.some(([a, b]) => pairs.has(b, a))) for (const [a, b] of [...pairs.list]) pairs.add(b, a);
  return { users: ids.size, follows: pairs.list, source: basename(file) + (credit ? ` (${credit})` : '') };
}

/** The most followed first. */
export function mostFollowed({ follows }: Graph, count: number): number[] {
  const counts = new Map<number, number>();
  for (const [, followee] of follows) counts.set(followee, (counts.get(followee) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, count)
    .map(([id]) => id);
}

/** Without repeats or self-follows. */
class Pairs {
  readonly list: Graph['follows'] = [];
  readonly #seen = new Set<number>();

  has(follower: number, followee: number): boolean {
    return this.#seen.has(follower * 2 ** 26 + followee);
  }

  add(follower: number, followee: number): void {
    if (follower === followee || this.has(follower, followee)) return;
    this.#seen.add(follower * 2 ** 26 + followee);
    this.list.push([follower, followee]);
  }
}
