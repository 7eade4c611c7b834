import type { FilterWarning, ListAcrossOptions } from '../../msp/index.js';
import { explain } from '../errors.js';
import type { FilterFlags } from '../flags/records.js';
import { labelOf } from '../scope.js';
import type { Session } from '../session.js';

/** The filters of each list. Each flag has the name of the library's option. */
export const FILTERS = {
  users: ['email', 'unprotected'],
  devices: ['os', 'hostname', 'agentOlderThan'],
  tickets: ['open', 'type', 'since', 'until'],
  admins: ['email'],
  webhooks: [],
  'audit-logs': ['since', 'until', 'timeField'],
} as const;

/** A workspace that fails is reported, and stops no other. */
export const listOptions = ({ job, messages }: Session): ListAcrossOptions => ({
  ...job,
  onError: (error, { workspace }) => messages.fail(error, labelOf(workspace)),
});

/** The same, with the filters that the flags give. In a run that acts, records that may be missed are a failure. */
export function filterOptions(
  session: Session,
  flags: FilterFlags & { apply?: boolean },
  list: keyof typeof FILTERS,
): ListAcrossOptions & { onWarning(warning: FilterWarning): void } {
  const { messages } = session;
  const filters = FILTERS[list].map((name) => [
    name,
    isTime(name) && flags[name] !== undefined ? new Date(flags[name]) : flags[name],
  ]);
  return {
    ...listOptions(session),
    ...Object.fromEntries(filters),
    onWarning: (warning) =>
      flags.apply && warning.mayMissRecords ? messages.fail(warning) : messages.tell(explain(warning)),
  };
}

const isTime = (name: string): name is 'since' | 'until' => name === 'since' || name === 'until';
