import type { ActionReport, FilterWarning, UnfinishedJob, WorkspaceRecord } from '../../msp/index.js';
import type { Ask } from '../confirm.js';
import { BadInput, explain } from '../errors.js';
import { OutputClosed } from '../output/destination.js';
import { summarize } from '../output/summary.js';
import { labelOf, ownerOf } from '../scope.js';
import type { Session } from '../session.js';
import type { Action, Kind, TargetFlags } from './action.js';
import { chosenRecords, readChoice } from './choose-records.js';

/** Ends a list whose failures have been reported, so that its job stays unfinished. */
const INCOMPLETE = new Error('Not every record could be chosen.');

/** The runner of `devices`, `tickets` and `users`: it chooses the records, asks, and prints what came of the action. */
export async function runAction<Item>(
  session: Session,
  flags: TargetFlags,
  action: Action<Item>,
  ids: string[] = [],
): Promise<void> {
  const { messages, store, ask, coverage } = session;
  const { kind, harm, create } = action;
  const { job, resume, again, retryUncertain } = flags;
  checkFields(flags, columnsOf(kind));
  const choice = await readChoice(session, flags, action, ids);
  const created =
    create &&
    choice.named?.flatMap(({ id, name, workspace }) =>
      workspace ? { workspace, record: create(id, name) } : [],
    );
  let warning = '';
  function noteWarning({ option, message }: FilterWarning): void {
    if (option === 'email') warning = ` ${message}`;
  }
  async function* records(): AsyncGenerator<WorkspaceRecord<Item>> {
    yield* created ?? (await chosenRecords(session, flags, action, choice, noteWarning));
    if (!messages.isSuccess) throw INCOMPLETE;
  }
  const report = await action.act(Object.assign(records(), { coverage }), {
    ...session.job,
    ...{ store, job, resume, again, retryUncertain },
    dryRun: !flags.apply,
    confirm: (due) => harm && session.confirm(`This will ${harm} ${describe(kind, due)}.${warning}`),
    onUnfinished: ask && ((unfinished) => askHowToGoOn(ask, kind, unfinished)),
    onWait: (ended) => void messages.during('Waiting for another run of this job.', ended),
  });
  if ('error' in report && report.error !== INCOMPLETE) messages.fail(report.error);
  await print(session, flags, kind, report, choice.named !== undefined);
  advise(session, flags, kind, report);
}

function columnsOf<Item>(kind: Kind<Item>): string[] {
  return ['customer', 'workspaceId', ...Object.keys(kind.show({})), 'status', 'note'];
}

/** Were a typo found only after the action, the corrected line would do it all again. */
function checkFields({ fields = [], sort }: TargetFlags, columns: string[]): void {
  const unknown = fields.concat(sort?.replace(/^-/, '') ?? []).find((field) => !columns.includes(field));
  if (unknown) throw new BadInput(`No record has the field ${unknown}. Choose from ${columns.join(', ')}.`);
}

function describe<Item>(kind: Kind<Item>, due: WorkspaceRecord<Item>[]): string {
  const [first] = due as [WorkspaceRecord<Item>];
  const { size } = new Set(due.map(({ workspace }) => workspace.id));
  const what = due.length === 1 ? kind.labelOf(first.record) : `${due.length} ${kind.name}`;
  return `${what} at ${size === 1 ? labelOf(first.workspace) : `${size} customers`}`;
}

const hasDone = <Item>({ name }: Kind<Item>, { job, count }: UnfinishedJob): string =>
  `The unfinished job ${job} has or may have done this to ${count} of these ${name}.`;

async function askHowToGoOn<Item>(
  ask: Ask,
  kind: Kind<Item>,
  job: UnfinishedJob,
): Promise<'resume' | 'again'> {
  const answer = await ask(hasDone(kind, job), 'Resume it, or do them again? [r/a] ');
  if (/^r(esume)?$/.test(answer)) return 'resume';
  if (/^a(gain)?$/.test(answer)) return 'again';
  throw new Error('Nothing was changed. Answer r or a, or add --resume or --again.');
}

async function print<Item>(
  { messages, results }: Session,
  flags: TargetFlags,
  kind: Kind<Item>,
  report: ActionReport<Item>,
  areNamed: boolean,
): Promise<void> {
  // Records that need nothing are shown only if they were named, or a job that goes on may have done them.
  const showsAll = areNamed || kind.name === 'devices';
  const rows = report.results
    .filter(({ status }) => showsAll || status !== 'already_done')
    .map(({ workspace, record, status, error }) => {
      const note = error === undefined || status === 'not_attempted' ? null : explain(error);
      if (note) messages.fail(error, `${labelOf(workspace)}: ${kind.labelOf(record)}: ${status}`);
      const fields = Object.entries(kind.show(record)).map(([name, value]) => [name, value ?? null]);
      return { ...ownerOf(workspace), ...Object.fromEntries(fields), status, note };
    });
  // After Ctrl-C, thousands of such rows would push what was done off the screen.
  const printed = results.format === 'table' ? rows.filter(({ status }) => status !== 'not_attempted') : rows;
  await results.write(printed, columnsOf(kind)).catch((error: unknown) => {
    // A reader that has seen enough, as `head` has, must not hide the summary.
    if (!(error instanceof OutputClosed)) throw error;
  });
  if (rows.length > 0) messages.tell(summarize(rows));
  else if (report.ok)
    messages.tell(
      flags.from
        ? `${flags.from} names no ${kind.name} to act on.`
        : `No ${kind.name} match the filters and need it.`,
    );
}

function advise<Item>(
  { messages }: Session,
  flags: TargetFlags,
  kind: Kind<Item>,
  { error, job, results, unfinished }: ActionReport<Item>,
): void {
  if (unfinished) messages.tell(`${hasDone(kind, unfinished)} Add --resume to skip those, or --again.`);
  if (job && flags.apply)
    messages.tell(`This is the job ${job}. To see its records, run jobs show --job ${job}`);
  const isUncertain = ({ status }: { status: string }): boolean => status === 'uncertain';
  const hasWorkLeft =
    error !== undefined || results.some((each) => each.error !== undefined && !isUncertain(each));
  if (job && flags.apply && hasWorkLeft && !flags.job)
    messages.tell(
      'To do only what is left, run it again with --resume. Once nothing is left, that starts a new job.',
    );
  if (flags.job && kind.name === 'devices' && results.some(({ status }) => status === 'already_done'))
    messages.tell('It skips the devices that it has done. To do them again, give --job a new name.');
  if (job && results.some(isUncertain))
    messages.tell(
      `What is uncertain may have been done, so check it. If it was not, add ${flags.job ? '' : '--resume '}--retry-uncertain. If it was, and nothing else is left, end the job with jobs remove --job ${job} --apply`,
    );
}
