import { findRecords } from '../../../msp/index.js';
import { listOptions } from '../../records/list-options.js';
import { ownerOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const COLUMNS = ['kind', 'customer', 'workspaceId', 'name', 'email', 'id'];

// Hits are printed one by one, so the table cannot measure them first.
const WIDTHS = { kind: 6, customer: 24, workspaceId: 12, name: 24, email: 32 };

export async function run(session: Session, flags: Flags, text: string): Promise<void> {
  const { client, messages, results } = session;
  const includeSelf = !flags.customer && !flags.below;
  const scope = await scopeOf(session, { ...flags, all: true }, { includeSelf });
  const kinds = new Set<string>();
  for await (const { workspace, record } of findRecords(client, text, {
    ...listOptions(session),
    ...scope,
  })) {
    kinds.add(record.kind);
    await results.write([{ ...record, ...ownerOf(workspace) }], COLUMNS, { widths: WIDTHS });
  }
  await results.write([], COLUMNS);
  if (kinds.size === 0) messages.tell(`Nothing that was searched holds "${text.trim()}".`);
  if (kinds.has('admin'))
    messages.tell(
      'The API cannot remove an admin. To take the rights away, visit each of these workspaces in the console.',
    );
}
