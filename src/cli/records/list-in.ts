import type { SecurityApiClient } from '../../index.js';
import { type ListAcrossOptions, listAcross, type WorkspaceRecord } from '../../msp/index.js';
import { labelOf } from '../scope.js';
import type { Session } from '../session.js';

/** One list of each workspace in `scope`. A workspace that fails is reported, added to `unread`, and stops no other. */
export const listIn = <Item>(
  { client, job, messages }: Session,
  scope: Pick<ListAcrossOptions, 'workspaces' | 'includeSelf'>,
  open: (client: SecurityApiClient, options: { signal: AbortSignal }) => AsyncIterable<Item>,
  unread?: Set<string>,
): AsyncIterable<WorkspaceRecord<Item>> =>
  listAcross(client, (customer, _, options) => open(customer, options), {
    ...job,
    ...scope,
    onError(error, { workspace }) {
      unread?.add(workspace.id);
      messages.fail(error, labelOf(workspace));
    },
  });
