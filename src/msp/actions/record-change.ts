import type * as z from 'zod';
import type { CallOptions, SecurityApiClient } from '../../index.js';
import { type Attempt, mayHold } from '../apply/attempt.js';
import type { BulkCallOptions, Change, Look, Looking, Sent } from '../apply/change.js';
import { sharedReading } from '../apply/shared-reading.js';

/** Devices, tickets or users. */
export interface RecordKind<Item> {
  /** The field that names a record, in a file for `--from` too. */
  idField: keyof Item & string;
  /** One spelling for each record. Stored data is found under it. */
  idOf(item: Item): string;
  /** The jobs that mix several actions on this kind. Each attempt then says which was its own. */
  mixedJobs?: string[];
  list(client: SecurityApiClient, options: CallOptions): AsyncIterable<Item>;
}

/** One thing that can be done to many records. `listed` is all that have the record's id: none, one, or a few. */
export interface RecordAction<Item> {
  kind: RecordKind<Item>;
  /** As it is typed, such as `users protect`. Jobs are stored under it. */
  name: string;
  /** What a record's id must be. By default, any text. */
  id?: z.ZodType<string>;
  /** The actions that undo it. */
  opposites: string[];
  /** A new request may send it again, though an unfinished job has. */
  isHarmlessTwice: boolean;
  /** Whether an uncertain one is sent again unasked. */
  isRepeatable(listed: Item[]): boolean;
  /** For an action whose effect shows in the list. */
  look?(listed: Item[]): Look;
  send(
    client: SecurityApiClient,
    record: Item,
    listed: Item[],
    options: BulkCallOptions,
  ): ReturnType<Change['send']>;
}

/** One workspace's records by id, as all its changes see them. */
export class WorkspaceList<Item> {
  readonly read: (looking: Pick<Looking, 'since' | 'signal'>) => Promise<Map<string, Item[]>>;

  constructor(
    readonly client: SecurityApiClient,
    kind: RecordKind<Item>,
  ) {
    this.read = sharedReading(async (signal) => {
      const byId = new Map<string, Item[]>();
      for await (const item of kind.list(client, { signal })) {
        const id = kind.idOf(item);
        byId.set(id, [...(byId.get(id) ?? []), item]);
      }
      return byId;
    });
  }
}

/** A change's key is `workspace id/record id`. */
export function splitKey(key: string): [workspaceId: string, id: string] {
  const at = key.indexOf('/');
  return [key.slice(0, at), key.slice(at + 1)];
}

/** An action on one record. */
export class RecordChange<Item> implements Change {
  readonly key: string;
  /** What the last look found. */
  listed: Item[] = [];
  /** What another job has sent, which counts unless this job took the record up later. */
  sentEarlier: Attempt | undefined;
  /** When an opposite was last sent. Nothing from before then counts, and the list may not show it yet. */
  undoneAt: number | undefined;

  constructor(
    readonly does: RecordAction<Item>,
    readonly list: WorkspaceList<Item>,
    readonly record: Item,
  ) {
    this.key = `${list.client.workspace}/${does.kind.idOf(record)}`;
  }

  get action(): string | undefined {
    return this.does.kind.mixedJobs && this.does.name;
  }

  get isRepeatable(): boolean {
    return this.does.isRepeatable(this.listed);
  }

  get look(): Change['look'] {
    return this.does.look && this.#look;
  }

  recall(latest: Attempt | undefined): Attempt | undefined {
    const { sentEarlier, undoneAt = -1 } = this;
    const attempt = latest && latest.startedAt >= (sentEarlier?.startedAt ?? 0) ? latest : sentEarlier;
    return attempt && attempt.startedAt > undoneAt ? attempt : undefined;
  }

  send(options: BulkCallOptions): ReturnType<Change['send']> {
    return this.does.send(this.list.client, this.record, this.listed, options);
  }

  async #look(looking: Looking): Promise<Look> {
    this.listed = (await this.list.read(looking)).get(this.does.kind.idOf(this.record)) ?? [];
    const look = this.does.look?.(this.listed) ?? 'unknown';
    return look === 'holds' && this.undoneAt !== undefined && !mayHold(looking.attempt) ? 'due' : look;
  }
}

/** The service answered with success, and its reply does not show the change. */
export const declined = (status: NonNullable<Sent['status']>, message: string): Sent => ({
  status,
  error: new Error(message),
});
