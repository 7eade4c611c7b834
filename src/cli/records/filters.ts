import type { Device, ProtectedUser, Ticket } from '../../index.js';
import { isAddress } from '../../names/address.js';
import { emailKey } from '../../names/email-key.js';
import { shareMistyped } from '../../names/spellings.js';
import { compareVersions } from '../../names/versions.js';
import { BadInput } from '../errors.js';
import type { FilterFlags } from '../flags/records.js';

/** A value of a flag that fitted no record. */
interface Miss {
  text: string;
  /** Whether the user surely expected it to fit. */
  isMistake: boolean;
}

/** What one flag asks of a record. */
export interface Filter<Item> {
  flag: keyof FilterFlags;
  /** The field that it needs. */
  field: string;
  /** Whether it asks for records by their whole names. Once they are found, no other record is in doubt. */
  namesRecords?: boolean;
  /** `undefined` if the record lacks the field, or its value cannot be read. */
  passes(item: Item): boolean | undefined;
  /** Call it after the last record. */
  misses?(): Miss[];
}

/** `*` is any text and `?` any one character, as in PowerShell and bash. */
function wildcard(pattern: string): RegExp {
  const literal = pattern.replace(/[\\^$.+()[\]{}|]/g, '\\$&');
  return new RegExp(`^${literal.replaceAll('?', '.').replace(/\*+/g, '.*')}$`, 'i');
}

/** Passes a record whose field fits any of the patterns. `onUnused` gets those that fitted no record, and the values seen. */
function byPatterns<Item>(
  flag: keyof FilterFlags,
  field: keyof Item & string,
  patterns: string[],
  onUnused: (patterns: string[], seen: string[]) => Miss[],
): Filter<Item> {
  const tests = patterns.map(wildcard);
  const seen = new Set<string>();
  return {
    flag,
    field,
    passes({ [field]: text }) {
      if (typeof text !== 'string' || !text) return undefined;
      seen.add(text);
      return tests.some((test) => test.test(text));
    },
    misses() {
      const values = [...seen];
      return onUnused(
        patterns.filter((_, at) => !values.some((value) => tests[at]?.test(value))),
        values,
      );
    },
  };
}

const KNOWN_SYSTEMS = ['windows', 'macos', 'android', 'ios', 'linux'];

/** A misspelt system would leave its devices out in silence. One that is merely absent is fine. */
function refuseUnknownSystems(unused: string[], seen: string[]): [] {
  const unknown = unused.find((pattern) => !KNOWN_SYSTEMS.some((system) => wildcard(pattern).test(system)));
  if (!unknown) return [];
  const systems = new Set([...KNOWN_SYSTEMS, ...seen.map((system) => system.toLowerCase())]);
  throw new BadInput(`--os ${unknown} fits no system. Give one of ${[...systems].join(', ')}.`);
}

const hasWildcard = (pattern: string): boolean => /[*?]/.test(pattern);

const missingHostnames = (unused: string[]): Miss[] =>
  unused
    .filter((name) => !hasWildcard(name))
    .map((name) => ({
      text: `No device has the hostname ${name}. Look for it with the command find. For several, repeat --hostname.`,
      isMistake: true,
    }));

/** About two letters of a type's name. */
const MAX_SHARE_MISTYPED = 1 / 6;

const resembles = (typed: string, type: string): boolean =>
  type.includes(typed) || shareMistyped(typed, type) <= MAX_SHARE_MISTYPED;

/** No list of the types is documented, and a quiet day lacks most. So only one that resembles another is a mistake. */
function missingTypes(unused: string[], seen: string[]): Miss[] {
  if (seen.length === 0) return [];
  return unused.map((typed) => ({
    text: `No ticket has the type ${typed}. There are: ${seen.sort().join(', ')}.`,
    isMistake: !hasWildcard(typed) && seen.some((type) => resembles(typed.toLowerCase(), type.toLowerCase())),
  }));
}

/** The filters whose flags were given. */
const given = <Item>(...filters: (Filter<Item> | undefined | '')[]): Filter<Item>[] =>
  filters.filter((filter) => typeof filter === 'object');

const ifPresent = <Value>(
  value: Value | null | undefined,
  test: (value: Value) => boolean,
): boolean | undefined => (value === null || value === undefined ? undefined : test(value));

export const deviceFilters = ({ os, hostname, agentOlderThan }: FilterFlags): Filter<Device>[] =>
  given<Device>(
    os && byPatterns('os', 'osType', os, refuseUnknownSystems),
    hostname && {
      ...byPatterns<Device>('hostname', 'hostname', hostname, missingHostnames),
      namesRecords: !hostname.some(hasWildcard),
    },
    agentOlderThan && {
      flag: 'agentOlderThan',
      field: 'appVersion',
      passes: ({ appVersion }) => ifPresent(compareVersions(appVersion, agentOlderThan), (lead) => lead < 0),
    },
  );

export const ticketFilters = ({ open, type, since }: FilterFlags): Filter<Ticket>[] =>
  given<Ticket>(
    open && {
      flag: 'open',
      field: 'processed',
      passes: ({ ticketDetails }) => ifPresent(ticketDetails?.processed, (closed) => !closed),
    },
    type && byPatterns('type', 'ticketType', type, missingTypes),
    since === undefined
      ? undefined
      : {
          flag: 'since',
          field: 'creationTime',
          passes: ({ ticketDetails }) => ifPresent(ticketDetails?.creationTime, (time) => time >= since),
        },
  );

const fitsEmail = (address: string, text: string): boolean =>
  isAddress(text) ? emailKey(address) === emailKey(text) : address.toLowerCase().includes(text.toLowerCase());

export const emailFilters = ({ email: text }: FilterFlags): Filter<{ email?: string | null | undefined }>[] =>
  given<{ email?: string | null | undefined }>(
    text && {
      flag: 'email',
      field: 'email',
      passes: ({ email }) => ifPresent(email, (address) => fitsEmail(address, text)),
    },
  );

export const userFilters = (flags: FilterFlags): Filter<ProtectedUser>[] =>
  given<ProtectedUser>(
    ...emailFilters(flags),
    flags.unprotected && {
      flag: 'unprotected',
      field: 'protectedUser',
      passes: ({ protectedUser }) => ifPresent(protectedUser, (is) => !is),
    },
  );
