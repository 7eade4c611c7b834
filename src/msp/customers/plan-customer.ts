import type { SecurityApiClient } from '../../index.js';
import { emailKey } from '../../names/email-key.js';
import type { DesiredCustomer } from './desired-state.js';
import type { History } from './history.js';
import { type PlannedChannel, planAdmins } from './parts/admins.js';
import { type BundleRules, planBundles } from './parts/bundles.js';
import type { Channel, ChannelsUpFrom } from './parts/channel-admins.js';
import { consoleWarnings } from './parts/console-rules.js';
import type { Findings, Planning } from './parts/part.js';
import { planSettings } from './parts/settings.js';
import { planSubscription } from './parts/subscription.js';
import { planWebhooks } from './parts/webhooks.js';
import { type CreationRules, parentRef, placeDrift, planCreation } from './parts/workspace.js';
import { readOnce } from './read-once.js';
import { refOfSubject, type Subject } from './subjects.js';

export interface PlanRun extends BundleRules, CreationRules {
  client: SecurityApiClient;
  /** Those of the stated customers that this plan covers. */
  planned: Set<DesiredCustomer>;
  history: History;
  channelsUpFrom: ChannelsUpFrom;
  signal: AbortSignal | undefined;
  retryUncertain: boolean;
  inviteInheritedAdmins: boolean;
}

/** Each part reads only if something is stated for it. The changes come in the order to apply them in. */
export async function planCustomer(run: PlanRun, subject: Subject): Promise<Required<Findings>> {
  const { tree, inviteInheritedAdmins } = run;
  if (subject.problem) throw subject.problem;
  const { wanted, placed } = subject;
  const planning = { ref: refOfSubject(subject), wanted, live: placed && liveOf(run, placed.workspace.id) };
  const parts = [
    placed ? placeDrift(tree, placed, wanted) : await planCreation(wanted, run),
    await planSettings(planning),
    await planBundles(planning, run),
    await planSubscription(planning, run.mayRecreate(planning.ref.domain)),
    await planAdmins(planning, { channelsAbove: () => channelsAbove(run, subject), inviteInheritedAdmins }),
    await planWebhooks(planning),
  ];
  const changes = parts.flatMap((part) => part.changes ?? []);
  return {
    changes,
    drift: parts.flatMap(({ drift = [] }) => drift),
    unknown: parts.flatMap(({ unknown = [] }) => unknown),
    warnings: [
      ...consoleWarnings(changes, placed?.workspace),
      ...parts.flatMap(({ warnings = [] }) => warnings),
    ],
  };
}

function liveOf({ client: root, history, signal, retryUncertain }: PlanRun, id: string): Planning['live'] {
  const client = root.forWorkspace(id);
  // The search gave this record too, but a search can lag.
  const read = readOnce(() => client.workspaces.get({ signal }));
  return { client, id, history, retryUncertain, options: { signal }, workspace: () => read(id) };
}

/** The channels above a customer, those that are still to be created included, with the admins stated for them. */
async function channelsAbove(run: PlanRun, { wanted, placed }: Subject): Promise<PlannedChannel[]> {
  const { tree, stated } = run;
  const toCreate = new Map<string, Channel>();
  let parent = placed ? undefined : parentRef(tree, stated, wanted);
  while (parent && !parent.workspaceId && !toCreate.has(parent.domain)) {
    const channel = stated.byDomain.get(parent.domain) as DesiredCustomer;
    toCreate.set(parent.domain, { ref: parent, admins: new Set([emailKey(channel.adminEmail ?? '')]) });
    parent = parentRef(tree, stated, channel);
  }
  const existing = await run.channelsUpFrom(placed?.parentId ?? parent?.workspaceId);

  return [...toCreate.values(), ...existing].map(({ ref, admins }) => {
    const channel = stated.byDomain.get(ref.domain);
    const toInvite = channel?.admins?.map(emailKey).filter((email) => !admins.has(email)) ?? [];
    const isPlanned = channel && run.planned.has(channel);
    return {
      ref,
      admins: new Set([...admins, ...toInvite]),
      notYetAdmins: new Set(isPlanned ? [] : toInvite),
    };
  });
}
