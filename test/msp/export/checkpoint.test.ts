import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { times } from '../../support/setup.js';
import { asBag, entries, entry, kept, keyOf, logService, ticket } from './log-service.js';

const KEY = keyOf('auditLogs');

function withCheckpoint(text, log, list = 'auditLogs') {
  const service = logService({ log });
  service.store.entries.set(keyOf(list), text);
  return service;
}

describe('a checkpoint of format 1', () => {
  // Left by 0.2.0 after records 0 to 29, with pages of 20.
  const THIRTY =
    '{"version":1,"round":0,"stretch":{"front":{"mark":[6112036466541561,1343121927766623,8877430432878192,2868710644293525,1941639520086751],"serial":0},"back":{"mark":[4856580835247666,6491101940584296,7334197151240998,7063697806487864,8720660475853216],"serial":25},"length":30,"total":30,"head":5008825436829183,"hasCopies":false,"isWritten":true}}';
  const NEW = entries(3, 100);
  const withLate = (log) => log.toSpliced(10, 0, entry(-1));

  test.each([
    ['has grown at its end', [...entries(30), ...NEW]],
    ['has grown at its start', [...NEW, ...entries(30)]],
    ['has lost part of an end', [...entries(28, 2), ...NEW]],
    ['has lost its start', [...entries(20, 10), ...NEW]],
    ['has lost its end', [...NEW, ...entries(20)]],
    ['has kept two records', [...entries(2, 28), ...NEW]],
  ])('carries on in a log that %s, and is migrated once', async (_, log) => {
    const service = withCheckpoint(THIRTY, log);
    expect(await service.run()).toMatchObject({ lostPlace: false, records: NEW });
    expect(await service.run()).toMatchObject({ lostPlace: false, exported: 0, requests: 1 });
  });

  test.each([
    ['all of it has expired', THIRTY, NEW],
    ['a late record lies between its ends', THIRTY, withLate(entries(30))],
    ['a late record lies between what is left of them', THIRTY, withLate(entries(28, 2))],
    ['it fits twice', THIRTY, [...entries(30), ...entries(30)]],
    ['it was starting over', '{"version":1,"round":1,"pending":[[2868710644293525,"0.b7"]]}', NEW],
  ])('starts over, and says so, if %s', async (_, text, log) => {
    const service = withCheckpoint(text, log);
    const { lostPlace, records } = await service.run();
    expect([lostPlace, asBag(records)]).toEqual([true, asBag(log)]);
    expect(await service.run()).toMatchObject({ lostPlace: false, exported: 0 });
  });

  test('goes to no stated destination, unless that holds the earlier records', async () => {
    const { run } = withCheckpoint(THIRTY, [...entries(30), ...NEW]);
    await expect(run({ destination: 'look' })).rejects.toThrow('preview: true');
    expect((await run({ destination: 'siem', holdsEarlierRecords: true })).records).toEqual(NEW);
  });

  test('whose first batch may not have been written gives it', async () => {
    const service = withCheckpoint(THIRTY.replace('"isWritten":true', '"isWritten":false'), entries(30));
    expect(await service.run()).toMatchObject({ lostPlace: false, exported: 30 });
  });

  test('that 0.1.0 left with a batch under way gives it, and the digest in a key stays', async () => {
    const text = readFileSync(new URL('checkpoint-v1.txt', import.meta.url), 'utf8');
    const { lostPlace, written, records } = await withCheckpoint(text, entries(62, 10)).run();
    expect([lostPlace, records]).toEqual([false, entries(2, 70)]);
    expect(written[0].key).toBe('8a4880f829d9a074de4be279fdcf5c00-1');
  });

  test('counts identical records', async () => {
    const text =
      '{"version":1,"round":0,"stretch":{"front":{"mark":[2868710644293525,2868710644293525,1941639520086751],"serial":0},"back":{"mark":[1941639520086751,2868710644293525,2868710644293525],"serial":0},"length":3,"total":3,"head":2503382072677467,"hasCopies":false,"isWritten":true}}';
    const { written } = await withCheckpoint(text, [0, 1, 1, 1].map(entry)).run();
    expect(written).toMatchObject([{ key: '27c625679f8b888ee6ffc09375cd9990-3' }]);
  });

  test('of tickets gives the closings that it could not see', async () => {
    const text =
      '{"version":1,"round":0,"stretch":{"front":{"mark":[3138772514783614,7812562993848782],"serial":0},"back":{"mark":[7812562993848782,3138772514783614],"serial":0},"length":2,"total":2,"head":617857293127943,"hasCopies":false,"isWritten":true}}';
    const service = withCheckpoint(text, times(3, ticket), 'tickets');
    service.log[1].ticketDetails.processed = true;
    expect((await service.run({ list: 'tickets' })).written).toMatchObject([
      { change: 'changed', record: { id: 't1' } },
      { change: 'new', record: { id: 't2' } },
    ]);
    const { written } = await service.run({ list: 'tickets', full: true });
    expect(written[0].key).toBe('4a21af2a517d684586d6855fde70f2a9');
  });
});

describe('a checkpoint', () => {
  test('of format 2 opens, as does the destination', async () => {
    const text =
      '{"version":2,"notes":"frG4tke5G V-p6-ORMK+","missing":"frG4tke5G","readAt":1798524000000,"customer":"Acme"}';
    const service = withCheckpoint(text, [0, 1, 1, 2].map(entry));
    service.store.entries.set(keyOf('tickets'), '{"version":2,"notes":"OHKCSwXwbsaI4s","missing":""}');
    service.store.entries.set(keyOf('tickets', 'destination'), '{"version":1,"destination":"psa"}');
    expect((await service.run()).written).toEqual([
      { customer: 'Acme', workspaceId: 'acme', key: '6e8bf6f0f536e94ae23292226ac879a6-1', record: entry(2) },
    ]);
    service.log.splice(0, 4, ticket(0), ticket(1));
    await expect(service.run({ list: 'tickets' })).rejects.toThrow('psa');
    expect((await service.run({ list: 'tickets', destination: 'psa' })).records).toEqual([ticket(1)]);
  });

  test('of a later release is refused, and left alone', async () => {
    const service = withCheckpoint('{"version":3}', entries(3));
    expect(await service.run()).toMatchObject({
      exported: 0,
      error: { code: 'configuration', message: expect.stringContaining('format 3') },
    });
    expect([...service.store.entries]).toEqual([[KEY, '{"version":3}']]);
  });

  test('that is damaged starts over, with the same keys', async () => {
    const service = logService({ log: entries(3) });
    await service.run();
    service.store.entries.set(KEY, '{"version":2,"notes":7}');
    expect(await service.run()).toMatchObject({ status: 'done', lostPlace: true, exported: 3 });
    expect(await service.run()).toMatchObject({ lostPlace: false, exported: 0 });
    expect(kept(service.written)).toHaveLength(3);
  });

  test('is kept for each name, list and service', async () => {
    const service = logService({ log: times(3, ticket) });
    const other = logService({ log: service.log, baseUrl: 'https://other.invalid' });
    const counts = [];
    for (const options of [{}, {}, { name: 'archive' }, { list: 'tickets' }])
      counts.push((await service.run(options)).exported);
    counts.push((await other.run({ store: service.store })).exported);
    expect(counts).toEqual([3, 0, 3, 3, 3]);
  });

  test('does not move once the lease is lost', async () => {
    const service = logService({ log: entries(100) });
    await service.run();
    service.log.push(entry(100));
    const freeze = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120);
    expect((await service.run({ leaseMs: 100, afterWrite: freeze })).error.message).toContain('lease');
    service.store.entries.delete(keyOf('auditLogs', 'lease'));
    expect((await service.run()).records).toEqual([entry(100)]);
  });
});
