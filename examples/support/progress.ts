import { Presets, SingleBar } from 'cli-progress';
import type { MapResult, Progress } from 'workspace-security-sdk/msp';
import { fail } from './connect.js';

/** An `onProgress` listener that draws a bar on standard error, if that is a terminal. */
export function progressBar(): (progress: Progress) => void {
  const bar = new SingleBar({ clearOnComplete: true, stopOnComplete: true }, Presets.shades_classic);
  let started = false;
  return ({ done, total }) => {
    if (!started) bar.start(total, 0);
    started = true;
    bar.update(done);
  };
}

/** Prints each failure, and gives the successes. */
export function reportFailures<Value>({
  succeeded,
  failed,
  notAttempted,
}: MapResult<Value>): MapResult<Value>['succeeded'] {
  for (const { error } of failed) fail(error);
  if (notAttempted.length > 0) fail(`${notAttempted.length} workspaces were not attempted.`);
  return succeeded;
}
