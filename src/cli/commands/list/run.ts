import { BadInput, flagFor } from '../../errors.js';
import { admins, devices, type Kind, shown, tickets, users, webhooks } from '../../records/kinds.js';
import { listIn } from '../../records/list-in.js';
import { Selection } from '../../records/selection.js';
import { ownerOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const KINDS = { users, devices, tickets, admins, webhooks };

export async function run(session: Session, flags: Flags, what: keyof typeof KINDS): Promise<void> {
  const { messages, results } = session;
  const kind: Kind<object> = KINDS[what];
  const filters = kind.filters(flags);
  const stray = Object.values<Kind<object>>(KINDS)
    .flatMap((other) => other.filters(flags))
    .find(({ flag }) => !filters.some((filter) => filter.flag === flag));
  if (stray) throw new BadInput(`${flagFor(stray.flag)} is no filter for ${what}. Leave it out.`);

  const scope = await scopeOf(session, flags);
  const selection = new Selection(filters);
  let count = 0;
  async function* records(): AsyncGenerator<object> {
    for await (const { workspace, record } of listIn(session, scope, (client, options) =>
      kind.list(client, flags, options),
    )) {
      if (!selection.takes(record)) continue;
      count++;
      yield { ...shown(kind, record), ...ownerOf(workspace) };
    }
  }
  await results.stream(records(), ['customer', 'workspaceId', ...kind.columns]);
  selection.report(messages, false);
  if (count === 0 && messages.isSuccess && !flags.customer && !flags.all && !flags.below)
    messages.tell(`No ${what} were found in your own workspace. For your customers', add --all.`);
}
