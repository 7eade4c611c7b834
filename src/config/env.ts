import { ConfigurationError } from '../errors/classes.js';
import { VARIABLES } from '../platform/variables.js';
import type { ClientOptions } from './options.js';

export type Env = Readonly<Record<string, string | undefined>>;

/** Builds from the environment and `overrides`. A refusal also names the variables behind its options. */
export function buildFromEnv<Client>(
  build: (options: ClientOptions) => Client,
  overrides: ClientOptions,
  env: Env,
): Client {
  const options: Record<string, unknown> = {};
  for (const [option, variable] of Object.entries(VARIABLES))
    options[option] = env[variable]?.trim() || undefined;
  options['region'] = (options['region'] as string | undefined)?.toLowerCase();

  // An override also displaces the variables that it would clash with.
  if (overrides.region || overrides.baseUrl) options['region'] = options['baseUrl'] = undefined;
  if (overrides.accessToken) options['clientId'] = options['clientSecret'] = undefined;
  for (const [option, value] of Object.entries(overrides)) if (value !== undefined) options[option] = value;

  try {
    return build(options);
  } catch (error) {
    if (!(error instanceof ConfigurationError)) throw error;
    const named = Object.entries(VARIABLES).filter(([option]) => error.message.includes(option));
    if (named.length === 0 || error.message.includes('unknown key')) throw error;
    const sources = named.map(([option, variable]) => `${option} from ${variable}`).join(', ');
    throw new ConfigurationError(`${error.message} fromEnv() reads ${sources}.`);
  }
}
