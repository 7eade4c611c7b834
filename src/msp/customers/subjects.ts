// Whom a plan covers.

import { CustomerIndex, type CustomerNames } from '../../names/customer-index.js';
import { findEach } from '../../names/customer-list.js';
import { isChannel } from '../../schema/workspace-type.js';
import type { CustomerRef } from './customer-plan.js';
import { type DesiredCustomer, type DesiredCustomers, withBaseline } from './desired-state.js';
import { customerWithDomain, newRef } from './parts/workspace.js';
import { type Placed, refOf, type WorkspaceTree } from './tree.js';

/** One workspace to plan. */
export interface Subject {
  wanted: DesiredCustomer;
  /** Absent if it is to be created, or has a `problem`. */
  placed?: Placed | undefined;
  /** Why it is not known which workspace it is. */
  problem?: unknown;
}

export const refOfSubject = ({ wanted, placed }: Subject): CustomerRef =>
  placed ? refOf(placed.workspace) : newRef(wanted);

/** The customers that are stated, or without that list every one that the baseline is for. */
export function customersOf(tree: WorkspaceTree, { baseline, customers }: DesiredCustomers): Subject[] {
  if (!customers) {
    const all = baseline ? tree.index.all() : [];
    return all
      .filter(({ workspace }) => workspace.id !== tree.rootId && !isChannel(workspace))
      .map((placed) => ({
        wanted: withBaseline(baseline, { domain: placed.workspace.domain ?? '' }),
        placed,
      }));
  }

  return customers.map((customer) => {
    const wanted = withBaseline(baseline, customer);
    try {
      return { wanted, placed: customerWithDomain(tree, wanted.domain) };
    } catch (problem) {
      return { wanted, problem };
    }
  });
}

export function selfOf(tree: WorkspaceTree, { self }: DesiredCustomers): Subject[] {
  const placed = tree.index.withId(tree.rootId);
  return self ? [{ wanted: { ...self, domain: placed?.workspace.domain ?? '' }, placed }] : [];
}

const namesOf = ({ wanted, placed }: Subject): CustomerNames =>
  placed?.workspace ?? { ...wanted, id: wanted.domain };

interface Choice {
  only?: readonly string[] | undefined;
  skipCustomers?: readonly string[] | undefined;
}

/** It throws rather than guess. A customer to skip may also be one that is not stated. */
export function choose(
  tree: WorkspaceTree,
  subjects: Subject[],
  { only, skipCustomers = [] }: Choice,
): Subject[] {
  const known = [...tree.index.all().map(({ workspace }) => workspace), ...subjects.map(namesOf)];
  const skipped = findEach(new CustomerIndex((names) => names, known), skipCustomers).map(({ id }) => id);
  const chosen = new Set(only ? findEach(new CustomerIndex(namesOf, subjects), only) : subjects);
  return subjects.filter((subject) => chosen.has(subject) && !skipped.includes(namesOf(subject).id));
}
