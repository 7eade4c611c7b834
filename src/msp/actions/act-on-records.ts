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
  const entries = changesFor(client, action, chosen);
  const changes = [...entries.keys()];
  const entryOf = (change: RecordChange<Item>) => entries.get(change) as WorkspaceRecord<Item>;
  await choice.readHistory(new Map(changes.map((change) => [change.key, change])));

  const preview = async (): Promise<ChangeReport<RecordChange<Item>>> => {
    const journal = choice.isNew ? undefined : await list.journalOf(choice.job).read();
    return new ChangeRun(asPreview(settings), journal).apply(changes);
  };
  const unfinished = await choice.settle(plannedIn(await preview()));
  let report = await preview();
  let job = choice.isNew ? undefined : choice.job.name;
  const due = plannedIn(report);

  if (!settings.dryRun && (due.length > 0 || !choice.isNew)) {
    if (due.length > 0) await settings.confirm?.(due.map(entryOf));
    // A new job records only what needs the action, so that what it shows can be undone.
    const open = report.results.filter(({ status }) => !choice.isNew || status !== 'already_done');
    const sent = await runInJob(
      list,
      open.map(({ change }) => change),
      settings,
      {
        choose: (jobs) => choice.joinable(jobs),
        due,
        statusesAfter: async (ran) =>
          'error' in listFailure ? new Map() : choice.statusesAfter(ran, client),
      },
    );
    if (!sent.job) throw sent.error;
    for (const [at, result] of open.entries()) Object.assign(result, sent.results[at]);
    [report, job] = [{ ...sent, results: report.results }, sent.job];
  }
  const results = report.results.map(({ change, status, error }) => ({
    ...entryOf(change),
    status,
    ...(error !== undefined && { error }),
  }));
  const ok = report.ok && !('error' in listFailure);
  return { ...listFailure, ...report, ok, job, results, ...(unfinished && { unfinished }) };
}

/** One change for each id in each workspace, though the service may hold an address twice. */
function changesFor<Item>(
  client: SecurityApiClient,
  action: RecordAction<Item>,
  chosen: WorkspaceRecord<Item>[],
): Map<RecordChange<Item>, WorkspaceRecord<Item>> {
  const { kind } = action;
  const workspaces = new Map<string, { list: WorkspaceList<Item>; byId: Map<string, Item[]> }>();
  // Someone who is only named, as a joiner is, says nothing of what the service holds.
  const areListed = chosen.every(({ record }) => kind.isListed?.(record) ?? true);
  const changes = new Map<RecordChange<Item>, WorkspaceRecord<Item>>();
  for (const entry of chosen) {
    const { workspace, record } = entry;
    const byId = workspaces.get(workspace.id)?.byId ?? new Map<string, Item[]>();
    const list =
      workspaces.get(workspace.id)?.list ??
      new WorkspaceList(client.forWorkspace(workspace.id), kind, areListed ? byId : undefined);
    workspaces.set(workspace.id, { list, byId });
    const id = kind.idOf(record);
    if (!byId.has(id)) changes.set(new RecordChange(action, list, record), entry);
    byId.set(id, [...new Set(byId.get(id)).add(record)]);
  }
  return changes;
}
