import type { PageSource } from './page.js';
import { PageReader } from './page-reader.js';
import { Trail } from './trail.js';
import { Watchdog } from './watchdog.js';

/** What a walk carries from one pass to the next. */
export class WalkState<Item> {
  readonly reader: PageReader<Item>;
  readonly trail = new Trail();
  readonly watchdog: Watchdog<Item>;
  pageSize: number;
  /** Of the last page that joined the trail. */
  total = 0;
  /** Whether the total has stayed the same since the trail began to count. */
  hasHeldStill = false;
  /** Whether pages have reached beyond the total. */
  totalIsTooLow = false;

  constructor(
    readonly source: PageSource<Item>,
    readonly limit: number,
  ) {
    this.pageSize = source.pageSize;
    this.reader = new PageReader(source);
    this.watchdog = new Watchdog(source, this.reader, this.trail);
  }
}
