import { nameOf } from '../../../names/customer-index.js';
import type { Review } from '../review.js';
import { activity } from './activity.js';
import { coverage } from './coverage.js';
import { html, type Markup } from './markup.js';
import { nextStepsOf, type Step } from './next-steps.js';
import { STYLES } from './styles.js';
import { longDate, quoted } from './words.js';

/** The page that a provider sends a customer: one file, with no script and nothing to fetch. */
export function renderPage(review: Review): string {
  const { workspace, row, provider, logo, since, now } = review;
  const steps = nextStepsOf(review);
  const withLists = steps.filter(({ list }) => list);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Security review: ${nameOf(workspace)}</title>
<style>${STYLES}</style>
</head>
<body>
<main>
  <header>
    <div>
      <p class="kind">Security review</p>
      <h1>${quoted(workspace.companyName || nameOf(workspace))}</h1>
      <p class="soft">${longDate(since)} to ${longDate(now)}</p>
    </div>
    <div class="provider">
      ${logo && html`<img src="${logo}" alt="">`}
      ${provider && html`<p><span class="soft">Prepared by</span> <b>${quoted(provider)}</b></p>`}
    </div>
  </header>
  ${row.subscriptionType === 'freeze' && html`<p class="notice"><b>Monitoring is off.</b> The subscription is not active, so nothing new is being detected.</p>`}
  ${row.error && html`<p class="notice"><b>This review is incomplete.</b> What could not be read is marked or left out, and is not counted as zero.</p>`}
  <section><h2>What was caught and dealt with</h2>${activity(review)}</section>
  <section><h2>Coverage today</h2>${coverage(review)}</section>
  <section><h2>Next steps</h2>${nextSteps(steps, withLists, review)}</section>
  ${withLists.length > 0 && html`<div class="appendix">${withLists.map(appendix)}</div>`}
  <footer>An event is a ticket that the security service raised and still has on record. An agent is the security software on a device, and is current if no device of yours with the same system has a newer one. Dates are in UTC.</footer>
</main>
</body>
</html>
`.source;
}

const letter = (at: number): string => String.fromCharCode('A'.charCodeAt(0) + at);

function nextSteps(steps: Step[], withLists: Step[], { row }: Review): Markup {
  if (steps.length === 0) return html`<p>None${row.error && ', among what could be read'}.</p>`;
  const item = (step: Step): Markup => {
    const name = letter(withLists.indexOf(step));
    return html`<li><b>${step.action}</b> <span class="soft">${step.why}</span> ${step.list && html`<a href="#list-${name}">Appendix&nbsp;${name}</a>`}</li>`;
  };
  return html`<ol>${steps.map(item)}</ol>`;
}

const appendix = ({ list }: Step, at: number): Markup =>
  html`<h2 id="list-${letter(at)}">Appendix ${letter(at)}: ${list?.title}</h2>${list?.content}`;
