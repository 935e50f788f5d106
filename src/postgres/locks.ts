/** The first key of each two-key advisory lock. The migrations use these numbers too. */
export const Lock = {
  /** Second key: a user. Shared by `hold_account`, exclusive for the eraser. */
  account: 1,
  migrations: 2,
  counts: 3,
  notifications: 5,
  /** Second key: a user. */
  markers: 6,
  /** Second key: a user. */
  views: 7,
} as const;
