// Rules of the vendor's console. Whether the API enforces them is not documented, so they only warn.
import type { Workspace } from '../../../index.js';
import { isChannel } from '../../../schema/workspace-type.js';
import type { CustomerChange } from '../customer-plan.js';
import type { Note } from './part.js';

const MAX_DISPLAY_NAME = 30;

/** `workspace` is absent for a customer that `changes` create. */
export function consoleWarnings(changes: CustomerChange[], workspace: Workspace | undefined): Note[] {
  const created = changes.find((change) => change.action === 'create_workspace')?.after;
  const updated = changes.find((change) => change.action === 'update_settings')?.after;
  const warnings: Note[] = [];

  const { length } = [...((created ?? updated)?.displayName ?? '')];
  if (length > MAX_DISPLAY_NAME)
    warnings.push({
      message: `Its display name has ${length} characters. The console allows ${MAX_DISPLAY_NAME}, so the service may refuse it. State a shorter displayName.`,
    });

  const isChild = workspace
    ? !isChannel(workspace) && workspace.type?.toLowerCase() !== 'regular'
    : created?.type === 'child';
  if (updated?.maxProtectedUsers !== undefined && !isChild)
    warnings.push({
      message:
        'It is not a child workspace, so maxProtectedUsers may have no effect. State the limit for each child.',
    });
  return warnings;
}
