import type { SecurityApiClient } from '../index.js';
import type { Progress } from '../msp/index.js';
import type { Store } from '../stores/index.js';
import type { Ask } from './confirm.js';
import type { Files } from './files.js';
import type { Env } from './host.js';
import type { Messages } from './output/messages.js';
import type { Results } from './output/results.js';
import type { SharedLookups } from './shared-lookups.js';

/** What every command works with. */
export interface Surroundings {
  /** To `record` is to change the tenant or to export, which relies on the state. A `plan` could change it, with `--apply`. */
  purpose: 'record' | 'plan' | 'read';
  env: Env;
  signal: AbortSignal;
  files: Files;
  messages: Messages;
  results: Results;
  /** Call it before wide harm, with the counts. On a terminal it asks, and throws unless the user agrees. */
  confirm(harm: string): Promise<void>;
  /** Absent if there is no terminal to ask on, or under `--yes`. */
  ask?: Ask | undefined;
}

/** The same, with one tenant. */
export interface Session extends Surroundings {
  client: SecurityApiClient;
  /** The name of its env file, if the run has several. */
  tenant: string | undefined;
  /** Only if the run has several tenants. */
  lookups?: SharedLookups;
  /** This tenant's state. If there is nowhere to keep any, its methods reject, but a plan finds it empty. */
  store: Store;
  /** Where that is, for people. */
  stateLocation: string | undefined;
  /** How the reading of each workspace went, by its id. A job stays unfinished until those that failed were read. */
  coverage: Map<string, 'read' | 'failed'>;
  /** The options that every job takes. */
  job: { signal: AbortSignal; onProgress(progress: Progress): void };
}
