import * as z from 'zod';
import { optionName, words } from '../../errors/words.js';
import type { Device, SecurityApiClient } from '../../index.js';
import { compareVersions } from '../../names/versions.js';
import { checkInput, invalidOption } from '../../schema/check.js';
import { clip, strictObject } from '../../schema/validation.js';
import { type Filter, type FilterWarning, ifGiven, ifPresent, warning } from './filter.js';
import { byPatterns, hasWildcard, Patterns, wildcard } from './patterns.js';
import { listShape, type RecordList, recordList } from './record-list.js';

const operation = 'listDevices';

/** Only the service's spelling of the first is known. */
const SYSTEMS = ['windows', 'macos', 'android', 'ios', 'linux'] as const;
type System = (typeof SYSTEMS)[number] | (string & {});

const DeviceFilters = strictObject({
  ...listShape,
  /** A system or several, in any letter case. A misspelt one is refused. */
  os: z.optional(Patterns as z.ZodType<z.output<typeof Patterns>, System | readonly System[]>),
  /** A name or several, in any letter case. `*` is any text, and `?` any one character. */
  hostname: z.optional(Patterns),
  /** A version such as `'3.8'`. It is compared part by part, so 3.10 is not older. */
  agentOlderThan: z.optional(z.string().regex(/^\d+(\.\d+)*$/, 'must be a version such as 3.8')),
});
/** The filters and options of `listDevices`. */
export interface DeviceFilters extends z.input<typeof DeviceFilters> {}

/** A system that is merely absent is fine, unless the service may spell it otherwise. */
function unusedSystem(pattern: string, seen: string[]): FilterWarning | undefined {
  const unknown = seen.filter((value) => !SYSTEMS.some((system) => system === value.toLowerCase()));
  if (!SYSTEMS.some((system) => wildcard(pattern).test(system)))
    throw invalidOption(
      operation,
      'os',
      `${clip(pattern)} fits no system. Give one of ${[...SYSTEMS, ...unknown].join(', ')}`,
    );
  if (unknown.length === 0) return undefined;
  const text = words`No device has the system ${pattern}, but some have ${clip(unknown.join(' or '))}. If you mean one of those, give it as ${optionName('os')}.`;
  return warning('os', text, true);
}

function unusedHostname(pattern: string): FilterWarning | undefined {
  if (hasWildcard(pattern)) return undefined;
  const text = words`No device has the hostname ${clip(pattern)}. Check its spelling, and give each name as a ${optionName('hostname')} of its own.`;
  return warning('hostname', text, true);
}

function byHostname(patterns: DeviceFilters['hostname']): Filter<Device> | undefined {
  const filter = byPatterns<Device>('hostname', 'hostname', patterns, unusedHostname);
  return filter && { ...filter, namesRecords: ![patterns ?? []].flat().some(hasWildcard) };
}

const byAgent = (version: string | undefined): Filter<Device> | undefined =>
  ifGiven(version, {
    option: 'agentOlderThan',
    field: 'appVersion',
    passes: ({ appVersion }) => ifPresent(compareVersions(appVersion, version), (lead) => lead < 0),
  });

/**
 * The devices that pass every filter, in every workspace below the client's. It reads as `listAcross` does. The loop
 * ends by throwing if a workspace failed, a complete hostname fits no device, or a device lacks a filter's field.
 */
export function listDevices(client: SecurityApiClient, filters: DeviceFilters = {}): RecordList<Device> {
  const { os, hostname, agentOlderThan, ...options } = checkInput(operation, DeviceFilters, filters);
  return recordList<Device>(client, options, {
    operation,
    open: (customer, call) => customer.devices.list({}, call),
    filters: () => [
      byPatterns('os', 'osType', os, unusedSystem),
      byHostname(hostname),
      byAgent(agentOlderThan),
    ],
  });
}
