import { summarize } from '../../output/summary.js';

/** The usual summary asks for `--apply`, which the command `apply` has no need of. */
export const summaryOfRun = (records: readonly { status: string }[], dryRun: boolean | undefined): string =>
  dryRun ? summarize(records).replace('add --apply', 'leave out --dry-run') : summarize(records);
