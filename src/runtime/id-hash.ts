/** Multiplying by it spreads numbers that differ in a few bits over all 32. */
const GOLDEN_RATIO = 0x9e3779b1;

/** 32 bits. The lowest 11 bits of a log id are mostly 0, and `^` takes only the lowest 32. */
export const hashOf = (id: number) => Math.imul(id ^ (id / 2048), GOLDEN_RATIO) >>> 0;

/** Where an id belongs in a table of so many slots. */
export const slotOf = (id: number, slots: number) => Math.floor((hashOf(id) / 2 ** 32) * slots);
