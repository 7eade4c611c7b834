import * as z from 'zod';
import { emailKey } from '../../names/email-key.js';
import { printsAs } from '../../platform/printing.js';
import { Count, clip, rule, Text } from '../../schema/validation.js';
import { openPlan, PlanVersion } from '../job/open-plan.js';
import { problemsOf, type UserSyncProblem } from './plan-problems.js';
import { UnprotectLimit } from './unprotect-limit.js';

const Person = z.object({ email: z.string().regex(/\S/, 'must not be empty'), name: z.string().optional() });
const People = z.array(Person);
const Statuses = z.array(z.object({ column: z.string(), value: z.string() })).readonly();

/** Something to look at before a plan is applied. It does not stop `applyUserSync`. */
export interface UserSyncWarning {
  /**
   * - `seat_limit`: the joiners would pass the workspace's user limit, with its allowance.
   * - `new_domains`: some joiners have a domain that neither the workspace nor its users have.
   * - `alias`: someone is protected under another of their addresses, and is not added again.
   */
  code: 'seat_limit' | 'new_domains' | 'alias' | (string & {});
  message: string;
}

const Warnings: z.ZodType<UserSyncWarning[]> = z.array(z.object({ code: z.string(), message: z.string() }));

// Stored data: a new field needs a default or a new version, since saved plans lack it.
const StoredPlan = z
  .object({
    version: PlanVersion,
    workspace: Text,
    /** An ISO time. */
    createdAt: z.string(),
    /** In the roster, and not in the workspace. */
    add: People,
    /** In both, and not protected. */
    protect: People,
    /** Protected, and not active in the roster. Empty without `unprotectMissing`, or if a line was not read. */
    unprotect: People,
    /** In both, and protected. */
    unchanged: People,
    /** Protected and not active in the roster, but left alone. */
    notInRoster: People,
    /** In the roster with an unknown status, and left as they are. */
    unknown: z.array(Person.extend({ unknownStatuses: Statuses })).default([]),
    /** The first line of each file that could be a person, unless skipping them was accepted and cost nothing. */
    unreadLines: z.array(Count).default([]),
    /** What `unprotect` is checked against again when the plan is applied. */
    limit: UnprotectLimit.optional(),
    /** The service that `workspace` is in. A plan without it applies wherever that id is found. */
    tenant: z.object({ baseUrl: Text }).optional(),
    warnings: Warnings.default([]),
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
export interface StoredPlan extends z.infer<typeof StoredPlan> {
  limit: UnprotectLimit;
}

/** What a sync would do. It prints as a diff, and is plain JSON: save it, review it, and apply it within seven days. */
export interface UserSyncPlan extends StoredPlan {
  /** Whether there are no `problems`. */
  ok: boolean;
  /** What the roster leaves open. The rest of the plan can still be applied. */
  problems: UserSyncProblem[];
}

/** Adds what follows from the stored fields. */
export function completePlan(stored: StoredPlan): UserSyncPlan {
  const problems = problemsOf(stored);
  const plan = { ...stored, ok: problems.length === 0, problems };
  return printsAs(plan, () => diffOf(plan));
}

/** Opens a saved plan, from its text, its bytes or its parsed JSON, so that it can be printed or looked into. */
export const parseUserSyncPlan = (saved: unknown): UserSyncPlan =>
  openUserSyncPlan('parseUserSyncPlan', saved);

export function openUserSyncPlan(operation: string, saved: unknown): UserSyncPlan {
  const plan = openPlan(operation, 'users', StoredPlan, saved);
  // A plan that was saved without its limit passed one that allowed its own share.
  const share = Math.ceil((100 * plan.unprotect.length) / (plan.unprotect.length + plan.unchanged.length));
  const limit = plan.limit ?? UnprotectLimit.parse(share > 20 ? { maxUnprotectPercent: share } : {});
  return completePlan({ ...plan, limit });
}

/** `+` adds, `~` protects, `-` unprotects, `?` leaves open and `!` warns. */
function diffOf(plan: UserSyncPlan): string {
  const { workspace, add, protect, unprotect, unchanged, notInRoster } = plan;
  // Clipped, so that a name cannot fake a line of the diff.
  const lines = (mark: string, people: UserSyncPlan['add']): string[] =>
    people.map(({ email, name }) => `${mark} ${clip(email, 320)}${name ? ` (${clip(name)})` : ''}`);
  const leftAlone =
    notInRoster.length > 0 ? `, ${notInRoster.length} not in the roster and left protected` : '';
  return [
    `Workspace ${clip(workspace)}: ${add.length} to add, ${protect.length} to protect, ${unprotect.length} to unprotect, ${unchanged.length} unchanged${leftAlone}`,
    ...plan.problems.map(({ message }) => `! ${message}`),
    ...plan.warnings.map(({ message }) => `! ${clip(message, 400)}`),
    ...lines('+ add      ', add),
    ...lines('~ protect  ', protect),
    ...lines('- unprotect', unprotect),
    ...lines('? unknown  ', plan.unknown),
  ].join('\n');
}
