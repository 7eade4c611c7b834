import { expect, onTestFinished, test, vi } from 'vitest';
import { createMockApi } from 'workspace-security-sdk/testing';

const OK = -1;

/** Gives a function that sends a request at a given time. It answers `OK`, or the seconds that a 429 asks for. */
function limited(rateLimit) {
  const mock = createMockApi({ customers: 2, usageDays: 0, rateLimit });
  const clock = vi.spyOn(performance, 'now');
  onTestFinished(() => clock.mockRestore());
  return async (time, workspace = 'msp') => {
    clock.mockReturnValue(time);
    const { headers } = await mock.fetch(`${mock.clientOptions.baseUrl}/v1/users`, {
      headers: { workspace },
    });
    return Number(headers.get('x-rate-limit-retry-after-seconds') ?? OK);
  };
}

test.each([
  ['fixed-window', [OK, OK, 0.01, OK, OK, 0.01, 0.01]],
  ['sliding-window', [OK, OK, 0.01, OK, 0.08, OK, 0.01]],
  ['token-bucket', [OK, OK, OK, 0.03, 0.03, OK, OK]],
])('a %s of 2 in 100 ms lets through what it should, and says how long to wait', async (algorithm, waits) => {
  const send = limited({ limit: 2, windowMs: 100, algorithm });
  const answers = [];
  for (const time of [0, 80, 90, 100, 100, 190, 190]) answers.push(await send(time));
  expect(answers).toEqual(waits.map((seconds) => expect.closeTo(seconds, 2)));
});

test.each([
  [undefined, [OK, 1, 1]],
  [true, [OK, 1, OK]],
])(
  'with perWorkspace %s, one workspace uses up the limit of another or only its own',
  async (perWorkspace, waits) => {
    const send = limited({ limit: 1, perWorkspace });
    expect([await send(0, 'customer-1'), await send(0, 'customer-1'), await send(0, 'customer-2')]).toEqual(
      waits,
    );
  },
);

test.each([
  [undefined, [3, 2, 1]],
  ['up', [3, 2, 1]],
  ['down', [2, 2, 0]],
])('with rounding %s, waits of 2.5, 2 and 0.1 s read %j', async (rounding, waits) => {
  const send = limited({ limit: 1, windowMs: 3000, rounding });
  await send(0);
  expect([await send(500), await send(1000), await send(2900)]).toEqual(waits);
});
