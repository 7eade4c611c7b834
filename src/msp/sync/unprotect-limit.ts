import * as z from 'zod';
import { option, type Words, words } from '../../errors/words.js';
import { Count } from '../../schema/validation.js';

export const UnprotectLimit = z.object({
  /** The largest share of the protected users that one plan may unprotect. The default is 20. */
  maxUnprotectPercent: z.number().gte(0).lte(100).default(20),
  /** So many users may be unprotected whatever their share, as a small customer needs. The default is 0. */
  alwaysAllowUnprotect: Count.default(0),
});
export type UnprotectLimit = z.output<typeof UnprotectLimit>;

/** Why so many may not be unprotected, if they may not. */
export function pastLimit(limit: UnprotectLimit, leaving: number, protectedNow: number): Words | undefined {
  const { maxUnprotectPercent, alwaysAllowUnprotect } = limit;
  if (leaving <= alwaysAllowUnprotect || leaving * 100 <= protectedNow * maxUnprotectPercent)
    return undefined;
  const needed = Math.ceil((leaving * 100) / protectedNow);
  return words`would unprotect ${leaving} of ${protectedNow} protected users, which is more than ${maxUnprotectPercent}%. If the roster is right, plan again and pass ${option('maxUnprotectPercent', needed)} or ${option('alwaysAllowUnprotect', leaving)}`;
}
