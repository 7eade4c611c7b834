import { Presets, SingleBar } from 'cli-progress';
import type { Progress } from 'workspace-security-sdk/msp';

// It draws on standard error, and only if that is a terminal.
const bar = new SingleBar({ clearOnComplete: true, stopOnComplete: true }, Presets.shades_classic);

export function onProgress({ done, total }: Progress): void {
  if (!bar.isActive) bar.start(total, 0);
  bar.update(done);
}

/** For a job that ends early: an unfinished bar would keep the process alive. */
export const stopProgress = (): void => bar.stop();
