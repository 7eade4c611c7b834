import * as z from 'zod';
import { callback } from '../../schema/validation.js';
import { jobShape } from '../job/options.js';

export const DEFAULT_SETTLE_MS = 10_000;
export const DEFAULT_LEASE_MS = 15_000;

/** The options that every job takes which changes something. */
export const changeShape = {
  ...jobShape,
  /** Sends and stores nothing. What would be sent is `planned`. */
  dryRun: z.boolean().default(false),
  /** Sends again what an earlier run left `uncertain` or `unconfirmed`, which **may do it twice**. */
  retryUncertain: z.boolean().default(false),
  /** Called if the run has to wait for changes that another run has. `ended` resolves when the wait is over. */
  onWait: callback<(ended: Promise<void>) => void>().optional(),
};

/** How long to wait for the service to show a change that it accepted. */
export const SettleMs = z.number().gte(0).default(DEFAULT_SETTLE_MS);

/** What the engine needs to know. Each job checks its own options, and passes them on. */
export interface RunSettings extends z.output<z.ZodObject<typeof changeShape>> {
  /** The function that the user called. */
  operation: string;
  settleMs?: number | undefined;
  leaseMs?: number | undefined;
}
