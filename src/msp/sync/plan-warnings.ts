import type { Workspace } from '../../index.js';
import { domainOf } from '../../names/email-key.js';
import { clip } from '../../schema/validation.js';
import type { StoredPlan, UserSyncWarning } from './sync-plan.js';

// 100 × 1.15 comes out a hair under 115.
const ROUNDING_SLACK = 1e-9;

export function seatWarning(workspace: Workspace, wanted: number): UserSyncWarning[] {
  const { limited, maxProtectedUsers, overCapacityAllowance } = workspace;
  if (!limited || typeof maxProtectedUsers !== 'number') return [];
  const seats = Math.floor(maxProtectedUsers * (1 + (overCapacityAllowance ?? 0)) + ROUNDING_SLACK);
  if (wanted <= seats) return [];
  const message = `The plan needs ${wanted} seats, but the workspace allows ${seats}. Raise its user limit (maxProtectedUsers), or expect refusals.`;
  return [{ code: 'seat_limit', message }];
}

/** `known` are addresses or domains. */
export function domainWarning(add: StoredPlan['add'], known: string[]): UserSyncWarning[] {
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
