import { groupBy } from '../devices.js';
import type { Review } from '../review.js';
import { headline, NOT_READ } from './figures.js';
import { type Content, html, type Markup } from './markup.js';
import { counted, figure, listed, quoted, spelledOut, systemName } from './words.js';

const figureOf = (value: number | null): string | null => (value === null ? null : figure(value));

export function coverage({ row, devices = [] }: Review): Markup {
  const everyone = (row.protectedUsers ?? 0) + (row.unprotectedUsers ?? 0);
  const systems = groupBy(devices, systemName)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(
      ([name, group], at): Content => [at > 0 && ', ', html`${figure(group.length)}&nbsp;${quoted(name)}`],
    );
  const judged = devices.length - (row.agentsUnknown ?? 0);
  const users = row.subscriptionType === 'freeze' ? 'Users set up, not monitored' : 'Users protected';
  return html`<dl class="figures small">
    ${headline(users, figureOf(row.protectedUsers), everyone > 0 && `of ${counted(everyone, 'user')}`)}
    ${headline('Devices enrolled', figureOf(row.devices), systems)}
    ${judged > 0 && headline('Agents current', figure(judged - (row.agentsBehind ?? 0)), `of ${figure(judged)}${row.agentsUnknown ? ' that report a version' : ''}`)}
  </dl>
  ${row.bundles?.length !== 0 && html`<p class="soft">Services: ${row.bundles ? listed(row.bundles.map((name) => spelledOut(name, true))) : NOT_READ}.</p>`}`;
}
