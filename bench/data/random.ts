/** Uniform in [0, 1), and the same for the same seed: Park and Miller's generator. */
export function seeded(seed: number): () => number {
  let state = (seed * 1_000_003) % 2_147_483_647;
  return () => ((state = (state * 48_271) % 2_147_483_647) - 1) / 2_147_483_646;
}

export function pick<Item>(items: readonly Item[], random: () => number): Item {
  return items[Math.floor(random() * items.length)]!;
}

export const range = (count: number, first = 0) => Array.from({ length: count }, (_, index) => first + index);
