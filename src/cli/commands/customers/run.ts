import type { Workspace } from '../../../index.js';
import { walkWorkspaces } from '../../../msp/index.js';
import { labelOf, ownerOf } from '../../scope.js';
import type { Session } from '../../session.js';

const COLUMNS = ['customer', 'workspaceId', 'domain', 'type', 'parentWorkspaceId'];

async function* records({ client, signal, messages }: Session): AsyncGenerator<object> {
  const onError = (error: unknown, { workspace }: { workspace: Workspace }): void =>
    messages.fail(error, labelOf(workspace));
  for await (const { workspace, parentId } of walkWorkspaces(client, { signal, onError }))
    yield { ...workspace, ...ownerOf(workspace), parentWorkspaceId: parentId };
}

export const run = (session: Session): Promise<void> => session.results.stream(records(session), COLUMNS);
