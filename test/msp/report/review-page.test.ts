import { expect, test } from 'vitest';
import { reviewPage } from 'workspace-security-sdk/msp';
import {
  empty,
  HOSTILE,
  HOSTILE_SVG,
  hostile,
  large,
  PNG,
  partlyUnreadable,
} from '../../cli/report-customers.js';
import { onMock } from '../../support/setup.js';

const DAY = 86_400_000;

async function review(arrange, options) {
  const { mock, client } = onMock({ customers: 1, channels: 0, ticketsPerCustomer: 2 });
  arrange(mock);
  const page = await reviewPage(client, options);
  const figures = [...page.html.matchAll(/class="value">([^<]*)/g)].map(([, figure]) => figure);
  const text = page.html.replace(/<style>.*<\/style>|<[^>]*>/gs, ' ').replace(/\s+/g, ' ');
  const weeks = /in each week: ([^"]*)/.exec(page.html)?.[1].split(', ').map(Number);
  return { ...page, figures, text, weeks };
}

test('the page leads with the events of 90 days, and then has coverage and next steps', async () => {
  const { ok, figures, text, weeks } = await review(large);
  expect([ok, figures]).toEqual([true, ['810', '694', '3 hours', '1,225', '1,400', '1,050']]);
  expect(weeks).toEqual([...Array(12).fill(63), 54]);
  expect(text).toMatch(
    /Example MSP.*What was caught.*Coverage.*Next steps.*Review 129 open events.*13 from before/,
  );
});

test('the appendix names every user, device and ticket that a step counts', async () => {
  const { text } = await review(large);
  const appendix = text.slice(text.indexOf('Appendix A:'));
  const count = (pattern) => new Set(appendix.match(pattern)).size;
  expect([count(/staff\.member\d+@/g), count(/NRH-LAPTOP-\d+/g), count(/ t\d+ /g)]).toEqual([25, 350, 129]);
  expect(appendix).toContain('new.admin@rivers.example');
});

test('since sets the period', async () => {
  const { figures, weeks } = await review(large, { since: Date.now() - 9 * DAY });
  expect([figures[0], weeks]).toEqual(['90', [63, 27]]);
});

test('a customer with no history gets no chart and no appendix', async () => {
  const { ok, html, figures } = await review(empty);
  expect([ok, figures]).toEqual([true, ['0', '0']]);
  expect(html).not.toMatch(/<svg|<table|Appendix|NaN|undefined|null/);
});

test('a ticket with no closing time gives no time to close, and one with no date makes the page incomplete', async () => {
  const listing = (ticketDetails) => (mock) =>
    mock.inject({
      operation: 'tickets.list',
      status: 200,
      body: { items: [{ id: 't', ticketDetails }], totalElements: 1 },
    });
  const untimed = await review(listing({ processed: true, creationTime: Date.now() - DAY }));
  expect([untimed.ok, untimed.figures.slice(0, 2), untimed.text.includes('minute')]).toEqual([
    true,
    ['1', '1'],
    false,
  ]);
  expect(await review(listing({ processed: true }))).toMatchObject({
    ok: false,
    text: expect.stringContaining('incomplete'),
  });
});

test('the page of a stopped customer says that nothing is monitored', async () => {
  const { text } = await review((mock) =>
    mock.setUsage('customer-1', { time: Date.now(), subscriptionType: 'freeze' }),
  );
  expect(text).toContain('Monitoring is off');
  expect(text).not.toContain('Users protected');
});

test('a part that was not read is marked, is no 0, and shows no error of ours', async () => {
  const { ok, text, figures, report } = await review(partlyUnreadable);
  expect([ok, figures.at(-1), report.error]).toEqual([false, '–', expect.stringContaining('403')]);
  expect(text).toContain('incomplete');
  expect(text).not.toContain('mock-trace');
});

test("a reseller's customer is reviewed under the name of the provider", async () => {
  const { msp } = onMock({ customers: 10, channels: 2 });
  expect((await reviewPage(msp.forWorkspace('customer-10'))).html).toMatch(/Prepared by.*Example MSP/);
});

test("the service's text and the provider's name stay text", async () => {
  const { ok, html } = await review(hostile, { provider: HOSTILE });
  expect([ok, html.includes('&lt;script&gt;')]).toEqual([true, true]);
  expect(html).not.toMatch(/<script|<img|\u202E/);
});

test.each([
  ['image/png', PNG],
  ['image/svg+xml', Buffer.from(HOSTILE_SVG)],
])('a logo of type %s is an image, never markup', async (type, logo) => {
  const { html } = await review(empty, { logo });
  expect(html).toContain(`<img src="data:${type};base64,${logo.toString('base64')}"`);
  expect(html).not.toMatch(/<script|<svg/);
});

test.each([['logo.png'], [Buffer.from('<p><svg>')], [Buffer.concat([PNG, Buffer.alloc(1_000_000)])]])(
  'a logo that is a path, no image or too large is refused: %#',
  (logo) => expect(review(empty, { logo })).rejects.toMatchObject({ code: 'input_validation' }),
);
