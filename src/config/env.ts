import { ConfigurationError } from '../errors/classes.js';
import { Words, words, wordsOf } from '../errors/words.js';
import { VARIABLES } from '../platform/variables.js';
import type { ClientOptions } from './options.js';

export type Env = Readonly<Record<string, string | undefined>>;

/** Builds from the environment and `overrides`. A refusal calls an option by the variable that it comes from. */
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
    const variables: Record<string, string | undefined> = VARIABLES;
    const parts = words`${wordsOf(error)}`.parts.map((part) =>
      typeof part === 'string' || Object(overrides)[part.option] !== undefined
        ? part
        : { ...part, inCode: variables[part.option] ?? part.inCode },
    );
    throw new ConfigurationError(new Words(parts), { operation: error.operation });
  }
}
