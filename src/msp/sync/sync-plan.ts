import * as z from 'zod';
import { emailKey } from '../../names/email-key.js';
import { clip, rule, Text } from '../../schema/validation.js';
import { openPlan, PlanVersion } from '../job/open-plan.js';

const People = z.array(
  z.object({ email: z.string().check(z.regex(/\S/, 'must not be empty')), name: z.optional(z.string()) }),
);

/** Something to look at before a plan is applied. It does not stop `applyUserSync`. */
export interface UserSyncWarning {
  /**
   * - `seat_limit`: the joiners would pass the workspace's user limit, with its allowance.
   * - `seat_limit_unknown`: the workspace's settings could not be read.
   * - `new_domains`: some joiners have a domain that neither the workspace nor its users have.
   *
   * Later releases may add codes.
   */
  code: 'seat_limit' | 'seat_limit_unknown' | 'new_domains' | (string & {});
  message: string;
}

const Warnings: z.ZodType<UserSyncWarning[]> = z.array(z.object({ code: z.string(), message: z.string() }));

// Stored data: any change but a new optional field needs a new version, and must still read this one.
const UserSyncPlan = z
  .object({
    version: PlanVersion,
    workspace: Text,
    /** An ISO time. */
    createdAt: z.string(),
    /** In the roster, and not in the workspace. */
    add: People,
    /** In both, and not protected. */
    protect: People,
    /** Protected, and not in the roster. Empty without `unprotectMissing`. */
    unprotect: People,
    /** In both, and protected. */
    unchanged: People,
    /** Protected and not in the roster, but left alone because `unprotectMissing` is off. */
    notInRoster: People,
    /** The service that `workspace` is in. A plan without it applies wherever that id is found. */
    tenant: z.optional(z.object({ baseUrl: Text })),
    /** Present if there are any. */
    warnings: z.optional(Warnings),
  })
  .check(
    rule(({ add, protect, unprotect }) => {
      const seen = new Set<string>();
      const twice = [...add, ...protect, ...unprotect].find(
        ({ email }) => seen.size === seen.add(emailKey(email)).size,
      );
      return twice && { path: [], message: `changes ${clip(twice.email)} twice; keep one entry` };
    }),
  );
/**
 * What a sync would do. It is plain JSON: save it, review it, and apply it later. It does not expire, and
 * `maxUnprotectPercent` is not checked again. Unlike a customer plan, it has no `kind`.
 */
export interface UserSyncPlan extends z.infer<typeof UserSyncPlan> {}

/** Checks a plan, or the JSON that one was saved as. */
export const openUserSyncPlan = (operation: string, plan: unknown): UserSyncPlan =>
  openPlan(operation, 'users', UserSyncPlan, plan);

/** A plan, or its saved JSON, as a diff: `+` adds, `~` protects, `-` unprotects and `!` warns. */
export function formatUserSyncPlan(plan: UserSyncPlan | string | Uint8Array): string {
  const {
    workspace,
    add,
    protect,
    unprotect,
    unchanged,
    notInRoster,
    warnings = [],
  } = openUserSyncPlan('formatUserSyncPlan', plan);
  // Clipped, so that a name cannot fake a line of the diff.
  const lines = (mark: string, people: UserSyncPlan['add']): string[] =>
    people.map(({ email, name }) => `${mark} ${clip(email, 320)}${name ? ` (${clip(name)})` : ''}`);
  const leftAlone =
    notInRoster.length > 0 ? `, ${notInRoster.length} not in the roster and left protected` : '';
  return [
    `Workspace ${clip(workspace)}: ${add.length} to add, ${protect.length} to protect, ${unprotect.length} to unprotect, ${unchanged.length} unchanged${leftAlone}`,
    ...warnings.map(({ message }) => `! ${clip(message, 400)}`),
    ...lines('+ add      ', add),
    ...lines('~ protect  ', protect),
    ...lines('- unprotect', unprotect),
  ].join('\n');
}
