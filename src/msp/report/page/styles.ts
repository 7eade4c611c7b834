import { Markup } from './markup.js';

// Browsers leave backgrounds out of a print, so nothing depends on one. No paper size is set, so that A4 and Letter both fit.
export const STYLES = new Markup(`
:root { color-scheme: only light; --ink: #17212b; --soft: #55616d; --rule: #d5dbe1; --main: #14507a; --alert: #a8420e; }
* { box-sizing: border-box; margin: 0; padding: 0; }
body { font: 13px/1.4 -apple-system, "Segoe UI", "Helvetica Neue", Arial, sans-serif; color: var(--ink); background: #eef1f4; overflow-wrap: anywhere; }
main { max-width: 816px; margin: 24px auto; padding: 44px 48px 36px; background: #fff; box-shadow: 0 1px 4px #17212b26; }
a { color: var(--main); }
.soft, footer { color: var(--soft); }

header { display: flex; justify-content: space-between; align-items: end; gap: 12px 24px; padding-bottom: 12px; border-bottom: 3px solid var(--main); }
.kind { color: var(--main); font-size: 11px; font-weight: 700; letter-spacing: .12em; text-transform: uppercase; }
.provider { flex: none; max-width: 40%; text-align: right; }
.provider img { width: auto; max-width: min(180px, 100%); height: 44px; margin-bottom: 2px; object-fit: contain; object-position: right; }
h1 { font-size: 28px; line-height: 1.25; letter-spacing: -.01em; }
h2 { margin: 22px 0 8px; font-size: 17px; break-after: avoid; }
.notice { margin-top: 14px; padding: 8px 12px; border: 1.5px solid var(--alert); }
footer { margin-top: 18px; font-size: 11px; }

.figures { display: grid; grid-template-columns: repeat(3, 1fr); margin-bottom: 8px; }
.figures div + div { padding-left: 16px; border-left: 1px solid var(--rule); }
.figures dt { font-weight: 600; }
.figures dd { padding-right: 8px; color: var(--soft); font-size: 12px; }
.figures .value { color: var(--main); font-size: 34px; font-weight: 700; line-height: 1.2; letter-spacing: -.02em; }
.figures.small .value { font-size: 24px; }

figure { margin: 14px 0 8px; }
figcaption { margin-bottom: 4px; display: flex; justify-content: space-between; }
figcaption span { color: var(--soft); font-size: 12px; }
figcaption svg { margin: 0 5px 0 14px; vertical-align: -1px; }
.chart { display: block; width: 100%; font-size: 11px; fill: var(--soft); text-anchor: middle; }
.chart path { stroke: var(--soft); }
.closed { fill: var(--main); stroke: var(--main); }
.open { fill: #dfeaf3; stroke: var(--main); }

table { width: 100%; border-collapse: collapse; font-size: 12px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { border-color: var(--soft); color: var(--soft); font-size: 11px; font-weight: 400; }
tr > * + * { padding-left: 12px; }
.counts tr > * + * { width: 19%; text-align: right; }
ol { padding-left: 20px; }
ol li { padding: 2px 0 2px 4px; }
li, tr, figure, .figures, footer { break-inside: avoid; }

.appendix { margin-top: 28px; border-top: 1px solid var(--rule); }
.appendix h2 { font-size: 14px; }
.appendix ul { columns: 220px; font-size: 12px; list-style: none; }

@media screen and (max-width: 700px) {
  main { margin: 0; padding: 24px 16px; }
  .figures .value { font-size: 22px; }
}
@page { margin: 13mm 14mm; }
@media print {
  body { background: none; }
  main { max-width: none; margin: 0; padding: 0; box-shadow: none; }
  h2 { margin-top: 16px; }
  td { padding-block: 2px; }
  a { color: inherit; text-decoration: none; }
  .appendix { margin: 0; border: 0; break-before: page; }
}
`);
