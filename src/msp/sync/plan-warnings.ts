import type { ProtectedUser, SecurityApiClient, Workspace } from '../../index.js';
import { domainOf } from '../../names/email-key.js';
import { clip } from '../../schema/validation.js';
import { stopsTheJob } from '../job/options.js';
import type { StoredPlan, UserSyncWarning } from './sync-plan.js';
import { countProtected } from './users-by-email.js';

// 100 × 1.15 comes out a hair under 115.
const ROUNDING_SLACK = 1e-9;

/** What a reviewer should know of a plan's joiners. */
export async function planWarnings(
  client: SecurityApiClient,
  plan: StoredPlan,
  users: Map<string, ProtectedUser>,
  signal: AbortSignal | undefined,
): Promise<UserSyncWarning[]> {
  if (plan.add.length + plan.protect.length === 0) return [];
  const emails = [...users.keys()];
  let workspace: Workspace;
  try {
    workspace = await client.workspaces.get({ signal });
  } catch (error) {
    // The plan itself is sound without the workspace's settings.
    if (stopsTheJob(error, signal)) throw error;
    const message = `The seat limit could not be read. ${error instanceof Error ? error.message : ''}`;
    return [{ code: 'seat_limit_unknown', message }, ...newDomains(plan, emails)];
  }
  const known = workspace.domain ? [...emails, workspace.domain] : emails;
  return [...pastSeatLimit(plan, workspace, countProtected(users)), ...newDomains(plan, known)];
}

function pastSeatLimit(plan: StoredPlan, workspace: Workspace, protectedNow: number): UserSyncWarning[] {
  const { limited, maxProtectedUsers, overCapacityAllowance } = workspace;
  if (!limited || typeof maxProtectedUsers !== 'number') return [];
  const seats = Math.floor(maxProtectedUsers * (1 + (overCapacityAllowance ?? 0)) + ROUNDING_SLACK);
  const wanted = protectedNow + plan.add.length + plan.protect.length - plan.unprotect.length;
  if (wanted <= seats) return [];
  const message = `The plan needs ${wanted} seats, but the workspace allows ${seats}. Raise its user limit (maxProtectedUsers), or expect refusals.`;
  return [{ code: 'seat_limit', message }];
}

function newDomains({ add }: StoredPlan, known: string[]): UserSyncWarning[] {
  const domains = new Set(known.map(domainOf));
  const others = add.map(({ email }) => domainOf(email)).filter((domain) => !domains.has(domain));
  if (others.length === 0 || domains.size === 0) return [];
  const names = clip([...new Set(others)].join(', '));
  const message = `Domains new to this workspace, for ${others.length} of ${add.length} to add: ${names}. Check that the roster is this customer's.`;
  return [{ code: 'new_domains', message }];
}

export function aliasWarning(renamed: { email: string; alias: string }[]): UserSyncWarning[] {
  if (renamed.length === 0) return [];
  const names = clip(renamed.map(({ email, alias }) => `${email} as ${alias}`).join(', '));
  return [
    { code: 'alias', message: `${renamed.length} protected under an alias, and not added again: ${names}.` },
  ];
}
