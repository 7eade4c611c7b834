import { parse } from 'dotenv';
import { BadInput } from './errors.js';
import type { Env } from './host.js';
import type { Surroundings } from './session.js';

const isOfTenant = (name: string): boolean => name.toUpperCase().startsWith('SECURITY_API_');

/** A shell keeps the `#` in `NAME=a#b`, and the parser would cut the value there. */
const UNQUOTED_HASH = /^[ \t]*(?:export +)?(\w+) *= *[^\s'"`#]+#/m;

/** The variables of this run. An env file replaces all of the tenant's, so that two tenants never mix. */
export async function readEnvironment({ env, files }: Surroundings, file: string | undefined): Promise<Env> {
  if (file === undefined) return env;
  const text = await files.readText(file);
  const doubtful = UNQUOTED_HASH.exec(text)?.[1];
  if (doubtful)
    throw new BadInput(`${file}: the value of ${doubtful} holds a #. Put the value in single quotes.`);
  // The parser expands these in double quotes, as in "C:\new\root.cer", and no value of ours has a line break.
  const asTyped = (value: string): string => value.replaceAll('\n', '\\n').replaceAll('\r', '\\r');
  const stated = Object.fromEntries(
    Object.entries(parse(text)).map(([name, value]) => [name, asTyped(value)]),
  );
  if (!Object.keys(stated).some(isOfTenant))
    throw new BadInput(
      `${file} sets no SECURITY_API_* variable. Write lines such as SECURITY_API_REGION=us.`,
    );
  const isReplaced = (name: string): boolean => isOfTenant(name) || variableIn(stated, name) !== undefined;
  return { ...Object.fromEntries(Object.entries(env).filter(([name]) => !isReplaced(name))), ...stated };
}

/** A variable in any letter case. Of two spellings that have a value, the lower-case one wins, as it does in curl. */
export function variableIn(env: Env, name: string): string | undefined {
  const spellings = Object.keys(env).filter((each) => each.toUpperCase() === name.toUpperCase());
  const values = spellings.sort().map((each) => env[each]?.trim());
  return values.findLast(Boolean) ?? values[0];
}

/** Names every variable that is missing at once. The client checks their values. */
export function requireTenant(env: Env, file: string | undefined): void {
  const isSet = (name: string): boolean => Boolean(env[`SECURITY_API_${name}`]?.trim());
  const needed = [isSet('BASE_URL') ? 'BASE_URL' : 'REGION', 'CLIENT_ID', 'CLIENT_SECRET', 'WORKSPACE'];
  const missing = needed.filter((name) => !isSet(name)).map((name) => `SECURITY_API_${name}`);
  if (missing.length === 0) return;
  const cure = file ? ` in ${file}` : ', or pass --env-file. To try the command with no tenant, pass --mock';
  throw new BadInput(`Set ${missing.join(', ')}${cure}.`);
}
