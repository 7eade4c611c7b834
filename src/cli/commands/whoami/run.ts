import { escapeLine } from '../../output/escape.js';
import { nameOf } from '../../scope.js';
import type { Session } from '../../session.js';

export async function run({ client, signal, results, stateLocation }: Session): Promise<void> {
  const workspace = await client.workspaces.get({ signal });
  const record = {
    name: nameOf(workspace),
    workspaceId: workspace.id,
    type: workspace.type ?? null,
    region: client.region ?? null,
    baseUrl: client.baseUrl,
    state: stateLocation ?? null,
  };
  if (!results.takesText) return results.write([record], Object.keys(record));
  const lines = Object.entries(record).map(
    ([field, value]) => `${field.padEnd(13)}${escapeLine(value ?? '-')}\n`,
  );
  await results.text(lines.join(''));
}
