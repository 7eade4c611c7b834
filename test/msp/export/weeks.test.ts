import { describe, expect, test } from 'vitest';
import { pageOf, seeded } from '../../support/fake-list.js';
import { times } from '../../support/setup.js';
import { asBag, kept, keyOf, logService, simulatedClock, ticket } from './log-service.js';

const HOURS = times(15 * 24, (hour) => hour);

describe.each(['oldest', 'newest'])('hourly runs for 15 days, with the %s first', (order) => {
  test('give each audit record once: a new one in the next run, and a late one within a day', async () => {
    const [pass, random] = [simulatedClock(), seeded(1)];
    const everything = times(7 * 24 * 5, (n) => ({ time: n / 5 - 7 * 24, came: 0 }));
    const serve = (records, page, size) => pageOf(records, page, Math.min(size, 100));
    const service = logService({ order, log: [...everything], serve });
    const longestWait = { new: 0, late: 0 };
    let requests = 0;
    for (const hour of HOURS) {
      // Every fourth is identical to another.
      const arrivals = times(4, (n) => ({ time: hour + (n % 3) / 5, came: hour }));
      arrivals.push({ time: hour - random() * 4 * 24, came: hour, isLate: true });
      everything.push(...arrivals);
      service.log.push(...arrivals);
      service.log.sort((a, b) => a.time - b.time);
      if (hour % 24 === 3) while (service.log[0].time < hour - 7 * 24) service.log.shift();

      const run = await service.run();
      for (const { came, isLate } of run.records) {
        const kind = isLate ? 'late' : 'new';
        longestWait[kind] = Math.max(longestWait[kind], hour - came);
      }
      requests += run.requests;
      pass(1);
    }
    pass(24);
    await service.run();

    expect(asBag(service.written.map(({ record }) => record))).toBe(asBag(everything));
    expect(kept(service.written)).toHaveLength(everything.length);
    expect(longestWait.new).toBe(0);
    expect(longestWait.late).toBeLessThan(24);
    expect(requests / HOURS.length).toBeLessThanOrEqual(3);
    expect(service.store.entries.get(keyOf('auditLogs')).length / service.log.length).toBeLessThan(20);
  });

  test('give each new ticket and each closing in the next run, and nothing else', async () => {
    const [pass, random] = [simulatedClock(), seeded(2)];
    const service = logService({ order });
    for (const hour of HOURS) {
      if (hour % 24 === 3) service.log.splice(0, service.log.length - 48);
      const closed = service.log.filter(({ ticketDetails }) => !ticketDetails.processed && random() < 0.02);
      for (const { ticketDetails } of closed) ticketDetails.processed = true;
      service.log.push(ticket(hour));

      const { written } = await service.run({ list: 'tickets' });
      expect(asBag(written.map(({ change, record }) => [change, record]))).toBe(
        asBag([['new', ticket(hour)], ...closed.map((record) => ['changed', record])]),
      );
      pass(1);
    }
    expect(kept(service.written)).toHaveLength(service.written.length);
  });
});
