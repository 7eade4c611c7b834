import type { SecurityApiClient, Workspace } from '../../index.js';
import { domainOf } from '../../names/email-key.js';
import { clip } from '../../schema/validation.js';
import { stopsTheJob } from '../job/options.js';
import type { UserSyncPlan, UserSyncWarning } from './sync-plan.js';

// 100 × 1.15 comes out a hair under 115.
const ROUNDING_SLACK = 1e-9;

/** What a reviewer should know of a plan's joiners. `emails` are those of the workspace's users. */
export async function planWarnings(
  client: SecurityApiClient,
  plan: UserSyncPlan,
  emails: string[],
  signal: AbortSignal | undefined,
): Promise<UserSyncWarning[]> {
  if (plan.add.length + plan.protect.length === 0) return [];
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
  return [...pastSeatLimit(plan, workspace), ...newDomains(plan, known)];
}

function pastSeatLimit(plan: UserSyncPlan, workspace: Workspace): UserSyncWarning[] {
  const { limited, maxProtectedUsers, overCapacityAllowance } = workspace;
  if (!limited || typeof maxProtectedUsers !== 'number') return [];
  const seats = Math.floor(maxProtectedUsers * (1 + (overCapacityAllowance ?? 0)) + ROUNDING_SLACK);
  const wanted = plan.add.length + plan.protect.length + plan.unchanged.length + plan.notInRoster.length;
  if (wanted <= seats) return [];
  const message = `The plan needs ${wanted} seats, but the workspace allows ${seats}. Raise its user limit (maxProtectedUsers), or expect refusals.`;
  return [{ code: 'seat_limit', message }];
}

function newDomains({ add }: UserSyncPlan, known: string[]): UserSyncWarning[] {
  const domains = new Set(known.map(domainOf));
  // Counted as they come, since a domain for each person of the largest roster does not fit in memory.
  const unknown = new Set<string>();
  let people = 0;
  for (const { email } of add) {
    const domain = domainOf(email);
    if (domains.has(domain)) continue;
    unknown.add(domain);
    people++;
  }
  if (people === 0 || domains.size === 0) return [];
  const names = clip([...unknown].join(', '));
  const message = `Domains new to this workspace, for ${people} of ${add.length} to add: ${names}. Check that the roster is this customer's.`;
  return [{ code: 'new_domains', message }];
}
