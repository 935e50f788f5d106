/** Room on a cached object that never changes, for the last text that was made from it. They are dropped together. */
export interface Memo {
  /** Says what the text is. Empty while there is none. */
  memoKey: string;
  memoText: string;
}
