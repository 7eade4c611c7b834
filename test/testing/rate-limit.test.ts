import { expect, onTestFinished, test, vi } from 'vitest';
import { createMockApi } from 'workspace-security-sdk/testing';

const OK = -1;

/** Gives a function that sends a request at a given time. It answers `OK`, or the seconds that a 429 asks for. */
function limited(rateLimit) {
  const mock = createMockApi({ customers: 2, usageDays: 0, rateLimit });
  const clock = vi.spyOn(performance, 'now');
  onTestFinished(() => clock.mockRestore());
  return async (time) => {
    clock.mockReturnValue(time);
    const { headers } = await mock.fetch(`${mock.clientOptions.baseUrl}/v1/users`);
    return Number(headers.get('x-rate-limit-retry-after-seconds') ?? OK);
  };
}

test('a limit of 2 in 100 ms lets through what it should, and says how long to wait', async () => {
  const send = limited({ limit: 2, windowMs: 100 });
  const answers = [];
  for (const time of [0, 80, 90, 100, 100, 190, 190]) answers.push(await send(time));
  expect(answers).toEqual([OK, OK, 0.01, OK, OK, 0.01, 0.01]);
});

test('waits of 2.5, 2 and 0.1 s are rounded up', async () => {
  const send = limited({ limit: 1, windowMs: 3000 });
  await send(0);
  expect([await send(500), await send(1000), await send(2900)]).toEqual([3, 2, 1]);
});
