import { createHash } from 'node:crypto';

/** Choices that follow from a seed and a purpose, so that one part's draws do not disturb another's. */
export class Random {
  #draws = 0;

  constructor(
    private readonly seed: number,
    private readonly purpose: string,
  ) {}

  fraction(): number {
    const digest = createHash('sha256').update(`${this.seed} ${this.purpose} ${this.#draws++}`).digest();
    return digest.readUInt32BE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both ends are included. */
  between(min: number, max: number): number {
    return min + Math.floor(this.fraction() * (max - min + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  /** Favours the first items. */
  pickEarly<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.fraction() ** 2 * items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const ranked = items.map((item) => ({ item, rank: this.fraction() }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }
}
