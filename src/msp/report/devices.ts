import type { Device } from '../../index.js';
import { compareVersions } from '../../names/versions.js';

/** One spelling for each system, or empty if the device names none. */
export const systemOf = ({ osType }: Device): string => osType?.toLowerCase().replace(/[^a-z]/g, '') ?? '';

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups];
}

export const newestAgentOf = (devices: Device[]): string | null =>
  devices.reduce<string | null>(
    (newest, { appVersion }) =>
      (compareVersions(appVersion, newest ?? '0') ?? -1) >= 0 ? (appVersion ?? null) : newest,
    null,
  );

export interface Agents {
  /** Each with the newest version on the customer's devices of its system. */
  behind: { device: Device; newest: string }[];
  /** With no readable version, or no system. */
  unknown: Device[];
}

/** Within each system, since the agents of two systems may be numbered apart. */
export function compareAgents(devices: Device[]): Agents {
  const agents: Agents = { behind: [], unknown: [] };
  for (const [system, group] of groupBy(devices, systemOf)) {
    const newest = newestAgentOf(group) ?? '';
    for (const device of group) {
      const lead = system ? compareVersions(device.appVersion, newest) : undefined;
      if (lead === undefined) agents.unknown.push(device);
      else if (lead < 0) agents.behind.push({ device, newest });
    }
  }
  return agents;
}

/** The devices that share each hostname that occurs more than once, in any letter case. */
export const namesakesIn = (devices: Device[]): Device[][] =>
  groupBy(devices, ({ hostname }) => hostname?.trim().toLowerCase() ?? '').flatMap(([hostname, group]) =>
    hostname && group.length > 1 ? [group] : [],
  );
