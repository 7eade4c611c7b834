import { byWords, type Check, rowChecker } from '../../table/checks.js';
import { columnsTitled } from '../../table/read-table.js';
import { type ReadingLog, titleOf } from '../../table/reading.js';
import { chosenStatusCheck, type StatusWords, statusChecks } from '../../table/status-columns.js';
import { chosenColumn } from './columns.js';
import type { Choices, Sheet } from './header.js';
import { type InactiveReason, knownColumns } from './known-columns.js';
import { leavingDateChecks } from './leaving-date.js';
import type { UnknownStatus } from './roster-user.js';

const STATUSES: StatusWords<InactiveReason> = {
  anywhere: {
    // A staged or locked-out account is still someone's.
    counted:
      'active|activated|enabled|current|employed|(regular)?(full|part)time|permanent|temporary|contractor|intern' +
      '|probation(ary)?|staged|provisioned|recovery|lockedout|password(expired|reset)' +
      '|aktiv(iert)?|(voll|teil)zeit|actif|enposte|temps(plein|partiel)',
    terminated:
      '((in)?voluntarily)?terminated(forcause)?|resigned|dismissed|deceased|(former|ex)employee' +
      '|ausgetreten|ausgeschieden|entlassen|congediee?',
  },
  ofTheLine: {
    terminated: 'left|leaver|former|retired|separated|offboarded|ehemalig|(parti|sorti|termine|retraite)e?',
    suspended: 'suspended|suspendue?',
    archived: 'archived|archiviert|archivee?',
    disabled: 'deprovisioned|deactivated|disabled|inactive|inaktiv|deaktiviert|inactif|desactivee?',
    blocked: 'blocked|gesperrt|bloquee?',
    deleted: 'deleted|geloscht|supprimee?',
  },
  subjects:
    /(account|user|profile|signin|employee|employment|worker|staff|person|member|position|assignment|job|payroll|^hr|^work|mitarbeiter|beschaftigungs|personal|konto|benutzer)$/,
};

/** Titles of a person's status that do not end in "status". */
const STATUS_FIRST =
  /^(statut|etat)(d[eu]?l?)?(emploi|employe|salarie|compte|utilisateur)$|^etat$|^(employee|employment)?status(code|description|name|ofemployment|hr|\d+)$|^activeinactive$/;

/** Plainly not about working here, and some are too personal to print. */
const OTHER_MATTERS =
  /marital|veteran|disability|citizen|filing|flsa|mfa|2fa|2sv|(^new|archive|licen[cs]e|invitation|externaluser|sync|tax|visa)stat/;

const REHIRE_DATE = /(rehire|reembauche|wiedereintritts?)(date|datum)?$/;

const byLeaverWords = byWords({ terminated: `${STATUSES.anywhere.terminated}|inactive|inaktiv|inactif` });

/** Where no title says who is active, "Terminated" under any title is not passed over. */
function hintChecks({ titles, sample }: Sheet): Check<InactiveReason>[] {
  const judge = (cell = ''): 'unknown' | undefined =>
    byLeaverWords(cell) === 'terminated' ? 'unknown' : undefined;
  return titles.flatMap((_, column) =>
    sample.some(({ cells }) => judge(cells[column])) ? { column, judge } : [],
  );
}

/** With neither field, the account is a working person's. */
export interface Status {
  reason?: InactiveReason;
  unknown?: UnknownStatus[];
}

/** Gives a function that says whether a row's account is a working person's. */
export function statusReader(sheet: Sheet, choices: Choices, log: ReadingLog): (cells: string[]) => Status {
  const { titles, sample } = sheet;
  const statusColumn = chosenColumn(sheet, 'statusColumn', choices.statusColumn);
  const dates = leavingDateChecks(sheet, choices.dateOrder);
  const rehireDates = columnsTitled(titles, REHIRE_DATE);
  const isDate = (at: number): boolean => dates.some(({ column }) => column === at);
  const marks = knownColumns(titles).flatMap(({ column, mark }): Check<InactiveReason>[] =>
    mark && column !== statusColumn ? [{ column, judge: mark }] : [],
  );
  const others = [
    ...[...marks, ...dates].map(({ column }) => column),
    ...columnsTitled(titles, OTHER_MATTERS),
  ];
  const statuses =
    statusColumn === undefined
      ? [
          ...statusChecks(titles, sample, STATUSES).filter(({ column }) => !others.includes(column)),
          ...columnsTitled(titles, STATUS_FIRST).map((column) => chosenStatusCheck(column, STATUSES)),
        ]
      : [chosenStatusCheck(statusColumn, STATUSES)].filter(({ column }) => !isDate(column));
  const checks = [...marks, ...statuses, ...dates];
  if (checks.length === 0) checks.push(...hintChecks(sheet).filter(({ column }) => !others.includes(column)));
  log.columns(
    'status',
    checks.map(({ column }) => titleOf(titles, column)),
  );

  const check = rowChecker(checks, choices);
  return (row) => {
    const cells = [...row];
    for (const { column, statusOf } of dates) cells[column] = statusOf(cells[column] ?? '');
    const findings = check(cells);
    // Someone who was hired again may keep an old leaving date, so a date does not overrule a status.
    const mayBeBack =
      findings.some(({ column }) => !isDate(column)) || rehireDates.some((column) => cells[column]);
    for (const { column, verdict } of findings) {
      const isOverruled = mayBeBack && isDate(column) && verdict === 'terminated';
      if (verdict !== 'counted' && verdict !== 'unknown' && !isOverruled) return { reason: verdict };
    }
    // Settling the status may settle the date too.
    const open = findings.filter(({ verdict }) => verdict !== 'counted');
    const ofStatuses = open.filter(({ column }) => !isDate(column));
    const unknown = ofStatuses.length > 0 ? ofStatuses : open;
    if (unknown.length === 0) return {};
    return { unknown: unknown.map(({ column, value }) => ({ column: titleOf(titles, column), value })) };
  };
}
