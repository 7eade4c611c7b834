import type { CustomerReading } from './read-customer.js';
import type { CustomerReport } from './report-row.js';

/** All that a review page shows. */
export interface Review extends CustomerReading {
  row: CustomerReport;
  provider: string | undefined;
  /** A `data:` address. */
  logo: string | undefined;
  since: number;
  now: number;
}
