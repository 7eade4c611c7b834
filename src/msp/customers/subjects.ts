// Whom a plan covers.

import { CustomerIndex, type CustomerNames, labelOf } from '../../names/customer-index.js';
import { invalidInput } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import { isChannel } from '../../schema/workspace-type.js';
import type { CustomerRef } from './customer-plan.js';
import { type DesiredCustomer, type DesiredCustomers, withBaseline } from './desired-state.js';
import { CustomerProblem } from './parts/part.js';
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

  const statedAs = new Map<Placed | undefined, string>();
  return customers.map((customer) => {
    const wanted = withBaseline(baseline, customer);
    try {
      const placed = customerWithDomain(tree, wanted.domain);
      // Such as acme.example and www.acme.example.
      if (placed && statedAs.has(placed))
        throw new CustomerProblem(`It is the same workspace as ${statedAs.get(placed)}. State each once.`);
      statedAs.set(placed, wanted.domain);
      return { wanted, placed };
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

/** Those that `only` names, by id, domain or name. It throws rather than guess. */
export function choose(subjects: Subject[], only: readonly string[]): Subject[] {
  const index = new CustomerIndex(namesOf, subjects);
  const labels = (list: Subject[]): string => list.map((each) => clip(labelOf(namesOf(each)))).join(', ');

  function named(text: string): Subject[] {
    const fitting = index.matching(text);
    if (fitting.length === 1) return fitting;
    // A list of ids or domains. PowerShell can turn its commas into spaces.
    const parts = text.split(/[,\s]+/);
    if (parts.length > 1 && parts.every((part) => index.withId(part) ?? index.withDomain(part)[0]))
      return parts.flatMap(named);
    const nearest = labels(index.nearest(text));
    const cure = nearest ? `The nearest: ${nearest}` : 'Check its id, domain or name';
    const message =
      fitting.length > 1
        ? `fits ${labels(fitting)}. Use the id`
        : `is not one of the customers that this is for. ${cure}`;
    throw invalidInput('planCustomers', [{ path: [], message }], `"${clip(text)}"`);
  }

  const chosen = new Set(only.flatMap(named));
  return subjects.filter((subject) => chosen.has(subject));
}
