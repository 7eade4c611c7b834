export const DAY_MS = 86_400_000;

/** Whether a value can only be a time in epoch milliseconds: it has 13 digits, as those from 2001 to 2286 do. */
export const isEpochMs = (value: unknown): value is number =>
  typeof value === 'number' && value >= 1e12 && value < 1e13;
