// Whom a plan covers.
import type { Workspace } from '../../index.js';
import { CustomerIndex, type CustomerNames, nameOf } from '../../names/customer-index.js';
import { findEach } from '../../names/customer-list.js';
import { normalizeDomain } from '../../names/domain.js';
import { isChannel } from '../../schema/workspace-type.js';
import type { CustomerRef } from './customer-plan.js';
import { type DesiredCustomer, type DesiredCustomers, withBaseline } from './desired-state.js';
import type { Tree } from './tree.js';

/** One workspace to plan. */
export interface Subject {
  ref: CustomerRef;
  wanted: DesiredCustomer;
  /** As the search gave it. Absent unless exactly one customer has the domain. */
  listed: Workspace | undefined;
}

export const refOf = (workspace: Workspace): CustomerRef => ({
  domain: normalizeDomain(workspace.domain ?? ''),
  name: nameOf(workspace),
  workspaceId: workspace.id,
});

/** Your own workspace if it is stated, and the customers in the list, or without one all that the baseline is for. */
export function subjectsOf(tree: Tree, { baseline, customers, self }: DesiredCustomers): Subject[] {
  const existing = tree.all().flatMap((listed) => {
    const stated = listed.id === tree.rootId ? self : !customers && !isChannel(listed) && baseline;
    const ref = refOf(listed);
    return stated ? { ref, wanted: { ...stated, domain: ref.domain }, listed } : [];
  });
  const named = (customers ?? []).map((customer) => {
    const { domain, displayName, companyName } = customer;
    const listed = tree.customerWith(domain);
    const ref = { domain: normalizeDomain(domain), name: displayName ?? companyName ?? domain };
    return { ref: listed ? refOf(listed) : ref, wanted: withBaseline(baseline, customer), listed };
  });
  return [...existing, ...named];
}

const namesOf = ({ wanted, listed }: Subject): CustomerNames => listed ?? { ...wanted, id: wanted.domain };

/** It throws rather than guess. A customer to skip may also be one that is not stated. */
export function choose(
  tree: Tree,
  subjects: Subject[],
  only: readonly string[] | undefined,
  toSkip: readonly string[] = [],
): Subject[] {
  const known = new CustomerIndex((names) => names, [...tree.all(), ...subjects.map(namesOf)]);
  const skipped = findEach(known, toSkip).map(({ id }) => id);
  const chosen = new Set(only ? findEach(new CustomerIndex(namesOf, subjects), only) : subjects);
  return subjects.filter((subject) => chosen.has(subject) && !skipped.includes(namesOf(subject).id));
}
