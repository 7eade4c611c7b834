import type * as z from 'zod';
import { callback, strictObject, Text } from '../../schema/validation.js';
import { LeaseMs } from '../../state/lease.js';
import { type Store, StoreOption } from '../../state/store.js';
import type { BulkCallOptions } from '../apply/change.js';
import { changeShape } from '../apply/options.js';
import { Items } from '../job/options.js';

/** Names the record of one bulk job. */
export interface BulkRecordOptions {
  /** Runs with the same name and store are one job. A store that serves several tenants needs the tenant in the name. */
  name: string;
  /** Keeps the record, such as `fileStore(folder)` from `workspace-security-sdk/stores`. */
  store: Store;
}

/** The options of `runBulk`. */
export interface BulkOptions<Item> extends BulkRecordOptions, z.input<z.ZodObject<typeof changeShape>> {
  /** They are read to the end before anything is sent, since acting can shift a list's pages. */
  items: Iterable<Item> | AsyncIterable<Item>;
  /**
   * Tells an item from every other, and is the same in every run. It is stored, so it must hold no secret. A
   * repeated key is refused.
   */
  key: (item: Item) => string;
  /**
   * Does the action. Pass `options` to each call and await it, or a failure counts as `uncertain`. So does an error
   * of your own code, or a failure after one call was applied. A write that is still under way when this returns is
   * waited for. Put work of your own that must not repeat after the first write.
   */
  run: (item: Item, options: BulkCallOptions) => unknown;
  /** How long after its last sign of life a process counts as dead. The default is 15,000. */
  leaseMs?: number | undefined;
}

const recordShape = { name: Text, store: StoreOption };
export const BulkRecordOptions = strictObject(recordShape);

export const BulkOptions = strictObject({
  ...recordShape,
  ...changeShape,
  items: Items,
  key: callback<(item: unknown) => unknown>(),
  run: callback<(item: unknown, options: BulkCallOptions) => unknown>(),
  leaseMs: LeaseMs.optional(),
});
