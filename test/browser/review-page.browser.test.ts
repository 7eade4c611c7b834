import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { empty, HOSTILE, HOSTILE_SVG, hostile, large, partlyUnreadable } from '../cli/report-customers.js';
import { tenant } from '../cli/support.js';

let browser: Browser;
beforeAll(async () => {
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'chrome.exe'].map((name) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error('This test needs chromium on the PATH.');
  browser = await chromium.launch({ executablePath });
});
afterAll(() => browser?.close());

/** Text that leaves the page, leaves its chart, or lies on another of the chart's labels. */
function misplacedText() {
  const box = (element) => element.getBoundingClientRect();
  const sticksOut = (inner, outer) =>
    box(inner).left < box(outer).left - 1 || box(inner).right > box(outer).right + 1;
  const overlaps = (a, b) =>
    a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  const labels = [...document.querySelectorAll('.chart text')];
  return [
    ...[...document.querySelectorAll('main *')].filter((element) =>
      sticksOut(element, document.querySelector('main')),
    ),
    ...labels.filter((label) => sticksOut(label, label.ownerSVGElement)),
    ...labels.filter((label) => labels.some((other) => other !== label && overlaps(box(label), box(other)))),
  ].map((element) => element.outerHTML.slice(0, 200));
}

test.each([
  ['large', large, 'Northern Rivers Health Trust', 15],
  ['empty', empty, 'Harbor Dental', 1],
  ['partly unreadable', partlyUnreadable, 'Harbor Dental', 2],
  ['hostile', hostile, HOSTILE.slice(0, 60), 3],
])(
  'the page of the %s customer fetches nothing, runs nothing, and fits its paper',
  async (_, arrange, name, maxPages) => {
    const { mock, cli, folder, file: save } = await tenant({ customers: 1, usageDays: 100 });
    arrange(mock);
    const file = join(folder, 'review.html');
    await cli([
      'report',
      '--customer',
      'customer-1',
      '--html',
      file,
      '--logo',
      save('logo.svg', HOSTILE_SVG),
    ]);

    const page = await browser.newPage();
    const [requests, complaints] = [[], []];
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (message) => complaints.push(message.text()));
    await page.goto(pathToFileURL(file).href);
    expect([requests, complaints]).toEqual([[page.url()], []]);
    expect(await page.locator('script').count()).toBe(0);
    expect(await page.locator('img').evaluate((logo) => logo.naturalWidth)).toBeGreaterThan(0);
    expect(await page.locator('h1').textContent()).toContain(name);

    for (const width of [375, 1100]) {
      await page.setViewportSize({ width, height: 900 });
      expect(await page.evaluate(misplacedText)).toEqual([]);
    }
    for (const format of ['A4', 'Letter']) {
      const sheets = (await page.pdf({ format })).toString('latin1').match(/\/Type \/Page\b/g);
      expect(sheets.length, format).toBeLessThanOrEqual(maxPages);
    }
  },
);
