import { describe, expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { GRID, measure } from './grid.js';

// The harder rounding, and no long jobs. The benchmark runs the rest.
const isQuick = ({ rounding, calls, isStated, algorithm }) =>
  rounding === 'down' && calls <= 2000 && (!isStated || algorithm === 'sliding window');

describe.each(['learnt', 'learnt, with replies of 50 to 500 ms', 'stated', 'for each workspace'])(
  'a limit that is %s',
  (kind) => {
    test.each(GRID[kind].filter(isQuick))('meets its targets at $rate, by $algorithm', async (gridCase) => {
      const { times, percent } = await measure(gridCase, { SecurityApiClient });
      expect(times).toBeGreaterThanOrEqual(1);
      expect(times).toBeLessThanOrEqual(gridCase.mostTimes);
      expect(percent).toBeLessThanOrEqual(gridCase.mostPercent);
    });
  },
);
