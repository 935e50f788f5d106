import { Kind, type ValueNode } from 'graphql';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../paging/page.js';

export const PAGE_SIZE_ARGUMENTS = new Set(['first', 'last', 'count']);
export const WEIGHTS = { leaf: 1, object: 2, page: 10 };
/** What a list without a page size, such as a post's media, is taken to hold. */
export const PLAIN_LIST_ITEMS = 3;

/** The cost of a selection, as a formula whose unknowns are page sizes. */
export interface Cost {
  fixed: number;
  lists: { size: number | readonly ValueNode[]; item: Cost }[];
}

/** Takes coerced variables. */
export function evaluateCost({ fixed, lists }: Cost, variables: Record<string, unknown>): number {
  let total = fixed;
  for (const { size, item } of lists) {
    total += (typeof size === 'number' ? size : pageSize(size, variables)) * evaluateCost(item, variables);
  }
  return total;
}

function pageSize(given: readonly ValueNode[], variables: Record<string, unknown>): number {
  let largest: number | undefined;
  for (const node of given) {
    const size =
      node.kind === Kind.VARIABLE ? variables[node.name.value] : node.kind === Kind.INT && Number(node.value);
    if (typeof size !== 'number') continue;
    // The resolver refuses such a size, with a message that says more than a cost would.
    if (size < 0 || size > MAX_PAGE_SIZE) return 1;
    largest = Math.max(largest ?? 1, size);
  }
  return largest ?? DEFAULT_PAGE_SIZE;
}
