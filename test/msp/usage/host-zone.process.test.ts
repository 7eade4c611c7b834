import { expect, test } from 'vitest';
import { envFor, runNode } from '../../support/run-script.js';
import { customer, onService, snapshot } from './service.js';

const MONTHS = [
  // Clocks go back at 01:00, so the month has two first midnights.
  ['2026-11', 'America/Havana', '2026-11-01T04:00Z', '2026-12-01T05:00Z'],
  // Clocks went forward at midnight, so these had none.
  ['2023-10', 'America/Asuncion', '2023-10-01T04:00Z', '2023-11-01T03:00Z'],
  ['2016-04', 'Asia/Amman', '2016-03-31T22:00Z', '2016-04-30T21:00Z'],
  // Clocks went back from midnight, so October had its last hour twice.
  ['2024-11', 'Africa/Cairo', '2024-10-31T22:00Z', '2024-11-30T22:00Z'],
  ['2023-10', 'Australia/Lord_Howe', '2023-09-30T13:30Z', '2023-10-31T13:00Z'],
  ['2026-11', 'America/St_Johns', '2026-11-01T02:30Z', '2026-12-01T03:30Z'],
  ['2028-02', 'UTC', '2028-02-01T00:00Z', '2028-03-01T00:00Z'],
];

test.each(['America/Los_Angeles', 'America/Asuncion', 'Pacific/Kiritimati'])(
  'months and days are the same on a host in %s',
  async (TZ) => {
    const usage = MONTHS.map(([, , start]) => snapshot('a', 1, 1, { time: Date.parse(start) }));
    const { options } = await onService({ customers: [customer('a')], usage });
    const env = { ...envFor(options), TZ, FORCE_COLOR: '0' };
    const { stdout } = await runNode(['test/msp/usage/print-months.ts', JSON.stringify(MONTHS)], env);
    expect(stdout.trim().split('\n')).toEqual(
      MONTHS.map(([month, , start, end]) => `${Date.parse(start)} ${Date.parse(end)} ${month}-01`),
    );
  },
);
