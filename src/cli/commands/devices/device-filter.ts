import type { Device } from '../../../index.js';
import { BadInput } from '../../errors.js';

export interface FilterFlags {
  os?: string[];
  hostname?: string[];
  agentOlderThan?: string;
}

const VERSION = /^\d+(\.\d+)*/;

/** Part by part, so that 3.10 is after 3.9, and 3.8 is 3.8.0. A version that cannot be read is not older. */
function isOlder(version: string, limit: string): boolean {
  const parts = VERSION.exec(version)?.[0].split('.');
  if (!parts) return false;
  const leads = limit.split('.').map((part, at) => Number(parts[at] ?? 0) - Number(part));
  return (leads.find(Boolean) ?? 0) < 0;
}

/** `*` is any text and `?` any one character, as in PowerShell and bash. */
function wildcard(pattern: string): RegExp {
  const literal = pattern.replace(/[\\^$.+()[\]{}|]/g, '\\$&');
  return new RegExp(`^${literal.replaceAll('?', '.').replace(/\*+/g, '.*')}$`, 'i');
}

function anyOf(patterns: string[] | undefined): (text: string | null | undefined) => boolean {
  const tests = patterns?.map(wildcard);
  return (text) => !tests || tests.some((test) => text && test.test(text));
}

/** A device must pass every filter that is given. One that lacks the field does not. */
export function deviceFilter({ os, hostname, agentOlderThan }: FilterFlags): (device: Device) => boolean {
  const [fitsOs, fitsHostname] = [anyOf(os), anyOf(hostname)];
  return (device) =>
    fitsOs(device.osType) &&
    fitsHostname(device.hostname) &&
    (!agentOlderThan || isOlder(device.appVersion ?? '', agentOlderThan));
}

const KNOWN_SYSTEMS = ['windows', 'macos', 'android', 'ios', 'linux'];

/** A misspelt system would leave its devices out in silence. One that is merely absent is fine. */
export function checkSystems({ os = [] }: FilterFlags, seen: Iterable<string>): void {
  const systems = [...new Set([...KNOWN_SYSTEMS, ...seen])];
  const unknown = os.find((pattern) => !systems.some(anyOf([pattern])));
  if (unknown) throw new BadInput(`--os ${unknown} fits no system. Give one of ${systems.join(', ')}.`);
}
