import type { SecurityApiClient } from '../../../index.js';
import type { Store } from '../../../state/store.js';
import type { Looking } from '../../apply/change.js';
import type { ChangeOf } from '../customer-plan.js';
import { notRecreated, readOffboarding } from '../former-customers.js';
import { exists, type WorkspaceTree } from '../tree.js';
import { changedSince, type Write } from './part.js';
import { customerWithDomain } from './workspace.js';

export interface Creating {
  client: SecurityApiClient;
  store: Store | undefined;
  readTree: (looking: Looking) => Promise<WorkspaceTree>;
  /** The id of each new customer, by domain, as soon as it is known. */
  newIds: Map<string, string>;
}

export function creationWrite(
  { domain, after: { parent, ...settings }, recreate }: ChangeOf<'create_workspace'>,
  { client, store, readTree, newIds }: Creating,
): Write {
  const parentId = (): string | undefined => parent.workspaceId ?? newIds.get(parent.domain);
  const holdsAs = (id: string): 'holds' => {
    newIds.set(domain, id);
    return 'holds';
  };
  return {
    async look(looking) {
      // A search can lag behind a create, but the workspace's own record cannot.
      const createdId = looking.attempt?.note;
      if (createdId && (await exists(client.forWorkspace(createdId), looking.signal)))
        return holdsAs(createdId);

      const found = customerWithDomain(await readTree(looking), domain);
      if (found) {
        const { id, companyName } = found.workspace;
        const isPlanned =
          found.parentId === parentId() && (companyName ?? settings.companyName) === settings.companyName;
        return isPlanned ? holdsAs(id) : changedSince(`The workspace ${id} now has this domain`);
      }
      const offboarding = store && !recreate ? await readOffboarding(client, store, domain) : undefined;
      const formerId = createdId ?? offboarding?.workspaceId;
      return formerId ? { refused: notRecreated(domain, formerId) } : 'due';
    },
    async send(call) {
      // A new parent is in `after`, so it has an id by now.
      const { id } = await client
        .forWorkspace(parentId() as string)
        .workspaces.create({ ...settings, domain }, call);
      newIds.set(domain, id);
      return { note: id };
    },
  };
}
