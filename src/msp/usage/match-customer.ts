import { CustomerIndex } from '../../names/customer-index.js';
import { isChannelGap } from './given-rows.js';
import type { UsageRow } from './usage-row.js';

/** Strongest first. */
const KEYS = ['workspaceId', 'domain', 'name'] as const;
export type MatchKey = (typeof KEYS)[number];

type Match =
  | { row: UsageRow; by: MatchKey }
  /** None, if nobody fits. */
  | { row?: undefined; candidates: UsageRow[] };

type Identity = { [Key in MatchKey]?: string | null | undefined };

/** Gives a function that finds the one customer on whom all that an invoice line states agrees. */
export function customerMatcher(rows: readonly UsageRow[]): (line: Identity) => Match {
  const customers = rows.filter((row) => !isChannelGap(row));
  const index = new CustomerIndex(
    (row) => ({ ...row, id: row.workspaceId, displayName: row.name }),
    customers,
  );
  const lookUp: Record<MatchKey, (text: string) => UsageRow[]> = {
    workspaceId: (id) => [index.withId(id) ?? []].flat(),
    domain: (domain) => index.withDomain(domain),
    name: (name) => index.withName(name),
  };

  return (line) => {
    const stated = KEYS.filter((key) => line[key]?.trim());
    const hits = stated.flatMap((key) => {
      const fitting = new Set(lookUp[key](line[key] ?? ''));
      return fitting.size > 0 ? [{ key, fitting }] : [];
    });
    const [strongest] = hits;
    if (!strongest) return { candidates: [] };

    const agreed = [...strongest.fitting].filter((row) => hits.every(({ fitting }) => fitting.has(row)));
    const [row] = agreed;
    // The same name with another domain may be a namesake, and the same domain with another id a second workspace.
    const isContradicted = stated.slice(0, stated.indexOf(strongest.key)).some((key) => row?.[key]);
    if (row && agreed.length === 1 && !isContradicted) return { row, by: strongest.key };
    return { candidates: row ? agreed : [...new Set(hits.flatMap(({ fitting }) => [...fitting]))] };
  };
}
