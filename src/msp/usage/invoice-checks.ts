import { byWords, byYesOrNo, type Check, NO_DATE, type Verdict } from '../../table/checks.js';
import { columnsTitled } from '../../table/read-table.js';
import type { Row } from '../../table/rows.js';
import { type StatusWords, statusChecks } from '../../table/status-columns.js';

/** Why a line is not invoiced. A `credit` stays in, since a negative quantity returns seats. */
export type LineKind =
  'void' | 'draft' | 'trial' | 'deleted' | 'ended' | 'not billed' | 'not an invoice' | 'credit';

export const INVOICE_STATUSES: StatusWords<LineKind> = {
  anywhere: {
    counted:
      'ok|open|closed|sent|viewed|issued|posted|approved|authori[sz]ed|invoiced|billed|finali[sz]ed|completed?' +
      '|(auto|un|not|fully|partly|partially)?paid|partial|(over|past|payment)?due|outstanding|awaitingpayment' +
      '|active|live|nonrenewing|offen|bezahlt|uberfallig|payee?',
    void: 'void(ed)?|storniert',
    draft: 'draft|entwurf|brouillon',
    trial: '(in|free)?trial(l?ing)?',
  },
  ofTheLine: { deleted: 'deleted', ended: 'cancell?ed|expired|inactive|ended|terminated' },
  subjects:
    /(invoice|document|transaction|creditnote|line|subscription|addition|agreement|contract|billing)s?$/,
};

const BILLED_TITLE = /^(is)?(active|billable|billcustomer)$/;
const byBillingWord = byWords<LineKind>({ counted: 'billable', 'not billed': 'donotbill|nocharge' });
const byBilledOrNot = byYesOrNo<LineKind>({ yes: 'counted', no: 'not billed' });

function judgeBilled(cell: string): Verdict<LineKind> {
  const verdict = byBillingWord(cell);
  return verdict === 'unknown' ? byBilledOrNot(cell) : verdict;
}

const CANCELLATION_TITLE = /^(cancell?(ed|ation)?|void(ed)?)(date|at|on)(utc)?$/;

/** The columns that say whether a line is billed. */
export function invoiceStatusChecks(titles: string[], sample: Row[]): Check<LineKind>[] {
  const statuses = statusChecks(titles, sample, INVOICE_STATUSES);
  // The date may be before the month or after it. Where there is a status, that says which.
  const cancellations = statuses.length > 0 ? [] : columnsTitled(titles, CANCELLATION_TITLE);
  return [
    ...statuses,
    ...columnsTitled(titles, BILLED_TITLE).map((column) => ({ column, judge: judgeBilled })),
    ...cancellations.map((column) => ({
      column,
      judge: (cell: string) => (NO_DATE.test(cell) ? undefined : ('unknown' as const)),
    })),
  ];
}

/** Judges a column of types. */
export const judgeType = byWords<LineKind>({
  counted:
    '(sales|tax|standard|recurring|customer)?invoice|salesreceipt|accrec|rechnung|facture' +
    '|standard|sale|charge|recurring|subscription|service|product|cycle(fee|charge)',
  credit: '.*(credit|refund|gutschrift).*',
  'not an invoice': 'estimate|quote|quotation|(sales|purchase)order|proforma(invoice)?|payment',
});

const CREDIT_NOTE_TITLE = /^credit(note|memo)(number|no|id|date|status)?$/;
const MONEY_TITLE = /^(line|item|unit|sales)?(amount|total|subtotal|price|rate)$/;
const NEGATIVE = /^\D{0,4}[-−(]\D{0,4}[0.,]*[1-9]/;

/** A credit need not have a type: it shows in a credit note's own columns, or in a negative amount. */
export const creditChecks = (titles: string[]): Check<LineKind>[] => [
  ...columnsTitled(titles, CREDIT_NOTE_TITLE).map((column) => ({
    column,
    // Beside an invoice, such a column may hold the sum that was credited.
    judge: (cell: string) => (/^[0.,]+$/.test(cell) ? undefined : ('credit' as const)),
  })),
  ...columnsTitled(titles, MONEY_TITLE).map((column) => ({
    column,
    judge: (cell: string) => (NEGATIVE.test(cell) ? ('credit' as const) : undefined),
  })),
];
