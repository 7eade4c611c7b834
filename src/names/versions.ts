const partsOf = (version: string | null | undefined) =>
  /^\d+(\.\d+)*/
    .exec(version ?? '')?.[0]
    .split('.')
    .map(Number);

/**
 * Below 0 if `a` is the older version, above 0 if it is the newer, and undefined if either cannot be read.
 * It goes part by part, so 3.10 is after 3.9, and 3.8 is 3.8.0. What follows the numbers, such as `-beta`, is ignored.
 */
export function compareVersions(
  a: string | null | undefined,
  b: string | null | undefined,
): number | undefined {
  const [left, right] = [partsOf(a), partsOf(b)];
  if (!left || !right) return undefined;
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const lead = (left[at] ?? 0) - (right[at] ?? 0);
    if (lead !== 0) return lead;
  }
  return 0;
}
