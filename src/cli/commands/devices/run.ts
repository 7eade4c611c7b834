import { type Device, DeviceAction } from '../../../index.js';
import { type BulkResult, runBulk, type WorkspaceRecord } from '../../../msp/index.js';
import { BadInput, explain } from '../../errors.js';
import { summarize } from '../../output/summary.js';
import { labelOf, ownerOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { listInScope } from '../list/run.js';
import { checkSystems, deviceFilter } from './device-filter.js';
import { ACTIONS, type Flags } from './flags.js';

type Target = WorkspaceRecord<Device>;

const COLUMNS = [
  'customer',
  'workspaceId',
  'enrollmentCode',
  'hostname',
  'osType',
  'appVersion',
  'status',
  'note',
];

function actionOf(action: string, value: string, drive: string | undefined): DeviceAction {
  const values = ACTIONS[action] ?? [];
  if (!values.includes(value)) throw new BadInput(`${action} takes ${values.join(' or ')}, not "${value}".`);
  const checked = DeviceAction.safeParse({
    action,
    value,
    ...(drive && { metadata: { driveLetter: drive } }),
  });
  if (checked.success) return checked.data;
  throw new BadInput('driveEncryption needs --drive, such as --drive C, and no other action takes it.');
}

/** The lists are read whole first, because an action can take a device off its list and shift the pages. */
async function findTargets(session: Session, flags: Flags): Promise<Target[]> {
  const passes = deviceFilter(flags);
  const targets: Target[] = [];
  const systems = new Set<string>();
  for await (const target of listInScope(session, flags, (client, options) =>
    client.devices.list({}, options),
  )) {
    if (target.record.osType) systems.add(target.record.osType.toLowerCase());
    if (passes(target.record)) targets.push(target);
  }
  checkSystems(flags, systems);
  return targets;
}

function recordOf({ messages }: Session, { workspace, record }: Target, { status, error }: BulkResult) {
  const { enrollmentCode, hostname = null, osType = null, appVersion = null } = record;
  const isFailure = status === 'failed' || status === 'uncertain';
  if (isFailure) messages.fail(error, `${labelOf(workspace)}: ${hostname ?? enrollmentCode}: ${status}`);
  return {
    ...ownerOf(workspace),
    enrollmentCode,
    hostname,
    osType,
    appVersion,
    status: status === 'not_attempted' && !error ? 'planned' : status,
    note: isFailure ? explain(error) : null,
  };
}

export async function run(session: Session, flags: Flags, name: string, value: string): Promise<void> {
  const { client, messages } = session;
  const action = actionOf(name, value, flags.drive);
  if (!flags.customer && !flags.all) throw new BadInput('Say whose devices, with --customer or --all.');
  const targets = await findTargets(session, flags);
  const report = await runBulk({
    ...session.job,
    // Stored data is found under these. The scope is not in the name, so a wider run repeats no device.
    name: JSON.stringify(['devices', name, value, flags.drive?.toUpperCase() ?? '', flags.job]),
    key: ({ workspace, record }) => `${workspace.id}/${record.enrollmentCode}`,
    store: session.store(),
    items: targets,
    run: ({ workspace, record }, options) =>
      client.forWorkspace(workspace.id).devices.performAction(record.enrollmentCode, action, options),
    dryRun: !flags.apply,
    retryUncertain: flags.retryUncertain,
  });

  const records = report.results.map((result, at) => recordOf(session, targets[at] as Target, result));
  const has = (status: string): boolean => records.some((record) => record.status === status);
  if ('error' in report) messages.fail(report.error);
  messages.tell(targets.length > 0 ? summarize(records) : 'No device matches. Check the filters.');
  if (has('already_done'))
    messages.tell(
      `The job "${flags.job}" skips the devices that it has done. To do them anew, give --job a new name.`,
    );
  if (has('uncertain'))
    messages.tell('An uncertain device may have got the action. To send it again, add --retry-uncertain.');
  await session.results.write(records, COLUMNS);
}
