import type { PageSource } from './page.js';
import { PageReader } from './page-reader.js';
import { Trail } from './trail.js';
import { Watchdog } from './watchdog.js';

/** What a walk carries from one pass, and one phase, to the next. */
export class WalkState<Item> {
  readonly reader: PageReader<Item>;
  readonly trail = new Trail();
  readonly watchdog: Watchdog<Item>;
  /** Of the last page that joined the trail. */
  last = { total: 0, epoch: Number.NaN };
  /** Whether nothing has shown a change since the trail began to count. */
  hasHeldStill = false;
  /** Whether pages have reached beyond the total. */
  totalIsTooLow = false;
  /** The offset at which the last pass ended. */
  lastEnd: number | undefined;

  constructor(
    readonly source: PageSource<Item>,
    readonly limit: number,
  ) {
    this.reader = new PageReader(source);
    this.watchdog = new Watchdog(source, this.reader, this.trail);
  }
}
