// Whom a plan covers.
import { CustomerIndex, type CustomerNames } from '../../names/customer-index.js';
import { findEach } from '../../names/customer-list.js';
import { normalizeDomain } from '../../names/domain.js';
import { isChannel } from '../../schema/workspace-type.js';
import type { CustomerRef } from './customer-plan.js';
import { type DesiredCustomer, type DesiredCustomers, withBaseline } from './desired-state.js';
import { customerWithDomain, type Placed, refOf, type Tree } from './tree.js';

/** One workspace to plan. */
export interface Subject {
  ref: CustomerRef;
  wanted: DesiredCustomer;
  /** Absent if it is to be created, or has a `problem`. */
  placed?: Placed | undefined;
  /** Why it is not known which workspace it is. */
  problem?: unknown;
}

/** Your own workspace if it is stated, and the customers in the list, or without one all that the baseline is for. */
export function subjectsOf(tree: Tree, { baseline, customers, self }: DesiredCustomers): Subject[] {
  const existing = tree.index.all().flatMap((placed) => {
    const isRoot = placed.workspace.id === tree.rootId;
    const stated = isRoot ? self : !customers && !isChannel(placed.workspace) && baseline;
    const ref = refOf(placed.workspace);
    return stated ? { ref, wanted: { ...stated, domain: ref.domain }, placed } : [];
  });
  const listed = (customers ?? []).map((customer): Subject => {
    const wanted = withBaseline(baseline, customer);
    const { domain, displayName, companyName } = wanted;
    const ref = { domain: normalizeDomain(domain), name: displayName ?? companyName ?? domain };
    try {
      const placed = customerWithDomain(tree, domain);
      return { ref: placed ? refOf(placed.workspace) : ref, wanted, placed };
    } catch (problem) {
      return { ref, wanted, problem };
    }
  });
  return [...existing, ...listed];
}

const namesOf = ({ wanted, placed }: Subject): CustomerNames =>
  placed?.workspace ?? { ...wanted, id: wanted.domain };

/** It throws rather than guess. A customer to skip may also be one that is not stated. */
export function choose(
  tree: Tree,
  subjects: Subject[],
  only: readonly string[] | undefined,
  toSkip: readonly string[] = [],
): Subject[] {
  const known = [...tree.index.all().map(({ workspace }) => workspace), ...subjects.map(namesOf)];
  const skipped = findEach(new CustomerIndex((names) => names, known), toSkip).map(({ id }) => id);
  const chosen = new Set(only ? findEach(new CustomerIndex(namesOf, subjects), only) : subjects);
  return subjects.filter((subject) => chosen.has(subject) && !skipped.includes(namesOf(subject).id));
}
