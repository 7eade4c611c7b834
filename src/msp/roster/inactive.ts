import { type Check, rowChecker, type StatusChoices } from '../../table/checks.js';
import { columnsTitled } from '../../table/read-table.js';
import { type ReadingLog, titleOf } from '../../table/reading.js';
import { chosenStatusCheck, type StatusWords, statusChecks } from '../../table/status-columns.js';
import type { Sheet } from './header.js';
import { type InactiveReason, knownColumns } from './known-columns.js';
import { END_DATE_TITLE, judgeEndDate, judgeLeavingDate, LEAVING_DATE_TITLE } from './leaving-date.js';

const STATUSES: StatusWords<InactiveReason> = {
  anywhere: {
    // A staged or locked-out account is still someone's.
    counted:
      'active|activated|enabled|current|employed|(regular)?(full|part)time|permanent|temporary|contractor|intern' +
      '|probation(ary)?|staged|provisioned|recovery|lockedout|password(expired|reset)|aktiv|actif',
    terminated:
      '((in)?voluntarily)?terminated(forcause)?|resigned|dismissed|deceased|(former|ex)employee|ausgetreten',
  },
  ofTheLine: {
    terminated: 'left|leaver|former|retired|separated|offboarded',
    suspended: 'suspended',
    archived: 'archived',
    disabled: 'deprovisioned|deactivated|disabled|inactive|inaktiv|deaktiviert|inactif',
    blocked: 'blocked',
    deleted: 'deleted',
  },
  subjects:
    /(account|user|profile|signin|employee|employment|worker|staff|person|member|position|assignment|job|payroll|^hr|^work)$/,
};

/** Plainly not about working here, and some are too personal to print. */
const OTHER_MATTERS = /marital|veteran|disability|citizen|filing|flsa|mfa|2fa|2sv/;

/** Gives a function that says why a row's account is not a working person's. An unknown value leaves it active. */
export function inactiveReader(
  { titles, sample }: Sheet,
  statusColumn: number | undefined,
  choices: StatusChoices,
  log: ReadingLog,
): (cells: string[]) => InactiveReason | undefined {
  const marks = knownColumns(titles).flatMap(({ column, mark }): Check<InactiveReason>[] =>
    mark && column !== statusColumn ? [{ column, judge: mark }] : [],
  );
  const others = [...marks.map(({ column }) => column), ...columnsTitled(titles, OTHER_MATTERS)];
  const statuses =
    statusColumn === undefined
      ? statusChecks(titles, sample, STATUSES).filter(({ column }) => !others.includes(column))
      : [chosenStatusCheck(statusColumn, STATUSES)];
  const dateChecks = [
    ...columnsTitled(titles, LEAVING_DATE_TITLE).map((column) => ({ column, judge: judgeLeavingDate })),
    ...columnsTitled(titles, END_DATE_TITLE).map((column) => ({ column, judge: judgeEndDate })),
  ];
  const dates = dateChecks.map(({ column }) => column);
  const checks = [...marks, ...statuses, ...dateChecks];
  log.columns(
    'status',
    checks.map(({ column }) => titleOf(titles, column)),
  );

  const check = rowChecker(checks, choices);
  return (cells) => {
    const findings = check(cells);
    // Someone who was hired again may keep an old leaving date, so a date does not overrule a status.
    const hasStatus = findings.some(({ column }) => !dates.includes(column));
    for (const { column, verdict } of findings)
      if (verdict !== 'counted' && verdict !== 'unknown' && !(hasStatus && dates.includes(column)))
        return verdict;
    for (const { column, value, verdict } of findings)
      if (verdict !== 'counted') log.unknown(titleOf(titles, column), value);
    return undefined;
  };
}
