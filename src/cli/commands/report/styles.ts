import { Markup } from './markup.js';

// Browsers leave backgrounds out of a print, so nothing depends on one. No paper size is set, so that A4 and Letter both fit.
export const STYLES = new Markup(`
:root { color-scheme: only light; --ink: #17212b; --soft: #55616d; --rule: #d5dbe1; --main: #14507a; --alert: #a8420e; }
* { box-sizing: border-box; margin: 0; padding: 0; }
body { font: 13px/1.4 -apple-system, "Segoe UI", "Helvetica Neue", Arial, sans-serif; color: var(--ink); background: #eef1f4; overflow-wrap: anywhere; }
main { max-width: 816px; margin: 24px auto; padding: 44px 48px 32px; background: #fff; box-shadow: 0 1px 4px #17212b26; }

header { display: flex; justify-content: space-between; align-items: end; gap: 4px 24px; padding-bottom: 12px; border-bottom: 3px solid var(--main); }
header .kind { color: var(--main); font-size: 11px; font-weight: 700; letter-spacing: .12em; text-transform: uppercase; }
header .when { flex: none; max-width: 45%; text-align: right; color: var(--soft); }
header .when b { color: var(--ink); }
h1 { font-size: 28px; line-height: 1.2; letter-spacing: -.01em; }
h2 { display: flex; justify-content: space-between; align-items: baseline; gap: 16px; margin-bottom: 6px; font-size: 15px; break-after: avoid; }
section { margin-top: 20px; break-inside: avoid; }
.notice { margin-top: 14px; padding: 8px 12px; border: 1.5px solid var(--alert); }
.none { padding: 12px; border: 1px dashed #aab4be; color: var(--soft); text-align: center; }

.figures { display: grid; grid-template-columns: repeat(4, 1fr); margin-top: 16px; }
.figures div { padding: 0 14px; border-left: 1px solid var(--rule); }
.figures div:first-child { padding-left: 0; border: 0; }
.figures dt { font-weight: 600; }
.figures dd { color: var(--soft); font-size: 12px; }
.figures .value { color: var(--main); font-size: 32px; font-weight: 700; line-height: 1.2; letter-spacing: -.02em; }
.figures .value.unread { color: var(--soft); font-weight: 400; }

.findings { list-style: none; border-top: 1px solid var(--rule); }
.findings li { display: grid; grid-template-columns: 180px 1fr; gap: 0 12px; padding: 4px 0; border-bottom: 1px solid var(--rule); }
.findings b { padding-left: 9px; border-left: 3px solid var(--alert); align-self: start; }
.findings bdi { display: inline-block; }
.findings span { color: var(--soft); font-size: 12px; padding-top: 1px; }

.chart { display: block; width: 100%; font-size: 11px; fill: var(--soft); }
.grid { stroke: var(--rule); stroke-width: .75; }
.axis { stroke: var(--soft); }
path.limit { stroke: var(--soft); stroke-width: 1.25; stroke-dasharray: .1 4; stroke-linecap: round; }
.users { color: var(--main); }
.devices { color: var(--ink); }
g path { fill: none; stroke: currentColor; stroke-width: 2.25; stroke-linejoin: round; }
g.devices path { stroke-width: 1.5; stroke-dasharray: 5 3; }
g circle { fill: currentColor; }
g.devices circle { fill: #fff; stroke: currentColor; stroke-width: 1.5; }
text.users, text.devices { fill: currentColor; font-size: 12px; font-weight: 700; }
.legend { flex: none; color: var(--soft); font-size: 12px; font-weight: 400; }
.legend svg { margin: 0 6px 0 14px; }
figcaption { margin-top: 4px; color: var(--soft); font-size: 12px; }

.pair { display: grid; grid-template-columns: 6fr 5fr; gap: 0 28px; }
table { width: 100%; border-collapse: collapse; font-size: 12px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 0 3px 10px; border-bottom: 1px solid var(--rule); font-weight: 400; text-align: right; white-space: nowrap; }
th:first-child { width: 100%; padding-left: 0; text-align: left; white-space: normal; }
thead th { border-color: var(--soft); color: var(--soft); font-size: 11px; }
th svg, td svg { vertical-align: -1px; }
th small { margin-left: 4px; color: var(--soft); font-size: 11px; }
.solid { fill: var(--alert); stroke: var(--alert); }
.outlined { fill: #e6eef4; stroke: var(--main); stroke-width: .75; }

footer { margin-top: 18px; color: var(--soft); font-size: 11px; break-inside: avoid; }

@media screen and (max-width: 700px) {
  main { margin: 0; padding: 24px 16px; }
  .figures { grid-template-columns: 1fr 1fr; gap: 12px 0; }
  .figures div:nth-child(odd) { padding-left: 0; border: 0; }
  .findings li, .pair { grid-template-columns: 1fr; }
}
@page { margin: 13mm 14mm; }
@media print {
  body { background: none; }
  main { max-width: none; margin: 0; padding: 0; box-shadow: none; }
}
`);
