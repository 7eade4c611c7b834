import * as z from 'zod';
import type { SecurityApiClient } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { Text } from '../../schema/validation.js';
import { asPreview, plannedIn } from '../apply/apply-changes.js';
import { runInJob } from '../apply/apply-job.js';
import type { ChangeReport } from '../apply/change.js';
import { ChangeRun } from '../apply/change-run.js';
import { JobList } from '../apply/job-list.js';
import { Items, workspaceOf } from '../job/options.js';
import { readToEnd } from '../records/record-list.js';
import type { WorkspaceRecord } from '../workspaces/list-across.js';
import { JobChoice } from './job-choice.js';
import { ActionOptions, type ActionReport, checkOneChoice, type RecordsToActOn } from './options.js';
import { type RecordAction, RecordChange, WorkspaceList } from './record-change.js';

/** Does one action on many records, in a job. It rejects only before anything is sent. */
export async function actOnRecords<Item>(
  operation: string,
  client: SecurityApiClient,
  records: RecordsToActOn<Item>,
  action: RecordAction<Item>,
  options: ActionOptions<Item>,
): Promise<ActionReport<Item>> {
  workspaceOf(client, operation);
  checkInput(operation, Items, records, 'the records');
  const settings = { ...checkInput(operation, ActionOptions, options ?? {}), operation };
  checkOneChoice(settings);
  const list = new JobList(operation, client, settings.store);
  const choice = new JobChoice(list, action, settings);
  await choice.begin();
  const { records: chosen, ...listFailure } = await readToEnd(records);
  const Entry = z.object({
    workspace: z.object({ id: Text }),
    record: z.object({ [action.kind.idField]: action.id ?? Text }),
  });
  checkInput(operation, z.array(Entry), chosen, 'the records');
  const changes = changesFor(client, action, chosen);
  const coverage = new Map(
    chosen.map(({ workspace }): [string, 'read' | 'failed'] => [workspace.id, 'read']),
  );
  for (const [id, outcome] of records.coverage ?? []) coverage.set(id, outcome);
  const isComplete = !('error' in listFailure) && ![...coverage.values()].includes('failed');
  await choice.readHistory(changes, coverage);

  const preview = async (): Promise<ChangeReport<ChosenChange<Item>>> => {
    const journal = choice.isNew ? undefined : await list.journalOf(choice.job).read();
    return new ChangeRun([...changes.values()], asPreview(settings), journal).apply();
  };
  const unfinished = await choice.settle(plannedIn(await preview()));
  let report = await preview();
  let job = choice.isNew ? undefined : choice.job.name;
  const due = plannedIn(report);

  if (!settings.dryRun && (due.length > 0 || !choice.isNew)) {
    if (due.length > 0) await settings.confirm?.(due.map(({ entry }) => entry));
    // A new job records only what needs the action, so that what it shows can be undone.
    const open = report.results.filter(({ status }) => !choice.isNew || status !== 'already_done');
    const sent = await runInJob(
      list,
      open.map(({ change }) => change),
      settings,
      {
        choose: (jobs) => choice.toJoin(jobs),
        due,
        statusesAfter: async (ran) => (isComplete ? choice.statusesAfter(ran, client) : new Map()),
      },
    );
    if (!sent.job) throw sent.error;
    for (const [at, result] of open.entries()) Object.assign(result, sent.results[at]);
    [report, job] = [{ ...sent, results: report.results }, sent.job];
  }
  const results = report.results.map(({ change, status, error }) => ({
    ...change.entry,
    status,
    ...(error !== undefined && { error }),
  }));
  return {
    ...listFailure,
    ...report,
    ok: report.ok && isComplete,
    job,
    results,
    ...(unfinished && { unfinished }),
  };
}

type ChosenChange<Item> = RecordChange<Item> & { entry: WorkspaceRecord<Item> };

/** One change for each id in each workspace, though the service may hold an address twice. */
function changesFor<Item>(
  client: SecurityApiClient,
  action: RecordAction<Item>,
  chosen: WorkspaceRecord<Item>[],
): Map<string, ChosenChange<Item>> {
  const ids = new Set(chosen.map(({ workspace }) => workspace.id));
  const lists = new Map([...ids].map((id) => [id, new WorkspaceList(client.forWorkspace(id), action.kind)]));
  const changes = new Map<string, ChosenChange<Item>>();
  for (const entry of chosen) {
    const change = new RecordChange(
      action,
      lists.get(entry.workspace.id) as WorkspaceList<Item>,
      entry.record,
    );
    if (!changes.has(change.key)) changes.set(change.key, Object.assign(change, { entry }));
  }
  return changes;
}
