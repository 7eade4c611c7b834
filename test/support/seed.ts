import { randomInt } from 'node:crypto';

/**
 * The seed of a property test: its usual one, so that a run can be repeated, unless TEST_SEED is a number or `fresh`.
 * Any other seed is printed, since a failure can only be repeated with it.
 */
export function seedOr(usual: number): number {
  const asked = process.env.TEST_SEED;
  if (!asked) return usual;
  if (!/^(fresh|\d{1,9})$/.test(asked)) {
    throw new Error(`TEST_SEED must be "fresh" or a whole number of up to 9 digits, but is "${asked}".`);
  }
  const seed = asked === 'fresh' ? randomInt(1, 1e9) : Number(asked);
  console.log(`To repeat this run, set TEST_SEED=${seed}`);
  return seed;
}
