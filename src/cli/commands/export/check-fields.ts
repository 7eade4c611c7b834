import * as z from 'zod';
import { withEither } from '../../../async/abort.js';
import { Ticket } from '../../../index.js';
import { type ExportOptions, exportNew } from '../../../msp/index.js';
import { ifDamaged } from '../../../state/unreadable-entry.js';
import { BadInput } from '../../errors.js';
import { valueAt } from '../../output/columns.js';
import type { Session } from '../../session.js';

function isInSchema(schema: unknown, path: string[]): boolean {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable)
    return isInSchema(schema.unwrap(), path);
  const [name, ...rest] = path;
  if (name === undefined) return schema instanceof z.ZodType;
  return schema instanceof z.ZodObject && isInSchema(schema.shape[name], rest);
}

/**
 * Throws for a `record.` field that no record has, or has ever had. The first batch may rightly lack one, so the
 * lists are then searched for it, and a find is remembered.
 */
export async function checkFields(
  { client, store, signal }: Session,
  what: string,
  fields: string[],
  firstBatch: object[],
  options: Omit<ExportOptions, 'write'>,
): Promise<void> {
  // Stored data. Only the entry's presence counts.
  const keyOf = (field: string): string => `export-field:${what}:${encodeURIComponent(field)}`;
  const unknown = new Set<string>();
  for (const field of fields) {
    const [outer, ...path] = field.split('.');
    if (outer !== 'record' || isInSchema(what === 'tickets' ? Ticket : z.object({}), path)) continue;
    if (!(await store.get(keyOf(field)).catch(ifDamaged(undefined)))) unknown.add(field);
  }

  const foundAll = new AbortController();
  async function learnFrom(batch: object[]): Promise<void> {
    for (const field of unknown) {
      if (batch.every((line) => valueAt(line, field) === undefined)) continue;
      if (unknown.delete(field) && !options.preview) await store.set(keyOf(field), { version: 1 });
    }
    if (unknown.size === 0) foundAll.abort();
  }
  await learnFrom(firstBatch);
  if (unknown.size === 0) return;
  await withEither(signal, foundAll.signal, (signal) =>
    exportNew(client, { ...options, signal, full: true, preview: true, write: learnFrom }),
  );
  signal.throwIfAborted();
  if (unknown.size > 0)
    throw new BadInput(
      `No record that could be read has the field ${[...unknown].join(' or ')}, so nothing was exported. Check its spelling with --preview and no --fields.`,
    );
}
