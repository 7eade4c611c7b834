import { clip } from '../../schema/validation.js';
import {
  type ChangeOf,
  type CustomerChange,
  type CustomerPlan,
  type CustomerRef,
  customerKey,
  openCustomerPlan,
} from './customer-plan.js';

/** Room for any honest line. */
const MAX_LINE = 2000;

export function formatValue(value: unknown): string {
  if (Array.isArray(value)) return value.join(', ') || 'none';
  return value === null || value === undefined || value === '' ? 'none' : clip(String(value));
}

function titleOf({ name, domain, workspaceId }: CustomerRef): string {
  const details = [domain, workspaceId].filter((detail) => detail && detail !== name).map(formatValue);
  return details.length > 0 ? `${clip(name)} (${details.join(', ')})` : clip(name);
}

function webhookLine({ before, after, changed }: ChangeOf<'set_webhook'>): string {
  const { name, ...fields } = after;
  const keys = Object.keys(fields) as (keyof typeof fields)[];
  if (!before)
    return `+ webhook ${name}: ${keys.map((key) => `${key} ${formatValue(after[key])}`).join('; ')}`;
  const visible = keys
    .filter((key) => formatValue(before[key]) !== formatValue(after[key]))
    .map((key) => `${key} ${formatValue(before[key])} -> ${formatValue(after[key])}`);
  const hidden = changed
    .filter((field) => ['url', 'secret', 'headers'].includes(field))
    .map((field) => `new ${field} (not shown)`);
  return `~ webhook ${name}: ${formatValue([...visible, ...hidden].join('; ') || changed)}`;
}

function linesOf(change: CustomerChange): string[] {
  switch (change.action) {
    case 'create_workspace': {
      const { type, companyName, parent, adminEmail, notificationsLevel = 'all' } = change.after;
      const terms = `first admin ${adminEmail}, notificationsLevel ${notificationsLevel}`;
      return [`+ create ${type} ${formatValue(companyName)} under ${titleOf(parent)}, ${terms}`];
    }
    case 'update_settings':
      return Object.entries(change.after).map(
        ([name, value]) => `~ ${name}: ${formatValue(change.before[name])} -> ${formatValue(value)}`,
      );
    case 'add_bundles':
    case 'replace_bundles':
      return [`~ bundles: ${formatValue(change.before)} -> ${formatValue(change.after)}`];
    case 'start_subscription':
      return [`~ subscription: ${change.before}${change.asOf ? ` (as of ${change.asOf})` : ''} -> started`];
    case 'invite_admin':
      return [`+ admin ${change.after}${change.inherited ? ', whose inherited role this overrides' : ''}`];
    case 'set_webhook':
      return [webhookLine(change)];
  }
}

function markOf(change: CustomerChange): string {
  if (change.action === 'replace_bundles') return ' [BILLS] [DISCARDS DATA]';
  if ('bills' in change) return ' [BILLS]';
  return 'grantsAdmin' in change ? ' [GRANTS ADMIN]' : '';
}

/** One change on one line. */
export const summaryOf = (change: CustomerChange): string =>
  clip(linesOf(change).join('; '), MAX_LINE) + markOf(change);

/** A plan, or its saved JSON, as text to review: customer by customer, with before and after. */
export function formatCustomerPlan(plan: CustomerPlan | string | Uint8Array): string {
  const { tenant, changes, drift, unknown, errors, warnings } = openCustomerPlan('formatCustomerPlan', plan);
  // Every line is clipped, so that no text can move the cursor, fake a line or push a mark away.
  const entries = [
    ...changes.map((change) => ({
      ...change,
      lines: linesOf(change).map((line) => clip(line, MAX_LINE) + markOf(change)),
    })),
    ...Object.entries({
      '! drift': drift,
      '? unknown': unknown,
      'x error': errors,
      '* warning': warnings,
    }).flatMap(([label, notes]) =>
      notes.map((note) => ({
        ...note,
        lines: [clip(`${note.refused ? 'x refused' : label}: ${note.message}`, MAX_LINE)],
      })),
    ),
  ];
  const marked = (mark: string): number => changes.filter((change) => mark in change).length;
  const counts = `${changes.length} to change (${marked('bills')} billing, ${marked('grantsAdmin')} granting admin rights), ${drift.length} to fix by hand, ${unknown.length} unknown, ${errors.length} not planned`;
  const customers = new Map<string, string>();
  for (const entry of entries) {
    const above = customers.get(customerKey(entry)) ?? titleOf(entry);
    customers.set(customerKey(entry), [above, ...entry.lines].join('\n  '));
  }
  return [
    `Customers of ${clip(tenant.workspace)} at ${clip(tenant.baseUrl)}: ${counts}`,
    ...customers.values(),
  ].join('\n\n');
}
