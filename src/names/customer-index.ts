import { InputValidationError } from '../errors/classes.js';
import { clip } from '../schema/validation.js';
import { SPELLINGS, type Spelling, shareMistyped, withoutAccents } from './spellings.js';

/** What a customer can be found by. */
export interface CustomerNames {
  id: string;
  domain?: string | null | undefined;
  displayName?: string | null | undefined;
  companyName?: string | null | undefined;
}

export const nameOf = ({ displayName, companyName, domain, id }: CustomerNames): string =>
  displayName || companyName || domain || id;

/** How a message names a customer. Names can repeat, so it has the id too. */
export const labelOf = (customer: CustomerNames): string =>
  nameOf(customer) === customer.id ? customer.id : `${nameOf(customer)} (${customer.id})`;

export const noSuchCustomer = (message: string): InputValidationError =>
  new InputValidationError(message, { operation: 'findCustomer', issues: [{ path: [], message }] });

const MAX_NEAREST = 3;
/** Text in which more of the letters differ is another name, not a typing mistake. */
const MAX_SHARE_MISTYPED = 1 / 3;

/**
 * Customers by id, domain and name. A lookup gives every customer that fits, so that the caller can refuse
 * to choose between several.
 */
export class CustomerIndex<Entry> {
  readonly #namesOf: (entry: Entry) => CustomerNames;
  readonly #byId = new Map<string, Entry>();
  readonly #idsByKey = new Map<string, Set<string>>();

  /** An entry is anything that stands for one customer, such as a workspace or a usage row. */
  constructor(namesOf: (entry: Entry) => CustomerNames, entries: Iterable<Entry> = []) {
    this.#namesOf = namesOf;
    for (const entry of entries) this.add(entry);
  }

  /** Replaces an earlier entry with the same id. */
  add(entry: Entry): void {
    const names = this.#namesOf(entry);
    const earlier = this.#byId.get(names.id);
    if (earlier) for (const key of keysOf(this.#namesOf(earlier))) this.#idsByKey.get(key)?.delete(names.id);
    this.#byId.set(names.id, entry);
    for (const key of keysOf(names))
      this.#idsByKey.set(key, (this.#idsByKey.get(key) ?? new Set<string>()).add(names.id));
  }

  all(): Entry[] {
    return [...this.#byId.values()];
  }

  withId(id: string): Entry | undefined {
    return this.#byId.get(id.trim());
  }

  withDomain(domain: string): Entry[] {
    return this.#lookUp(domain, ['domain']) ?? this.#lookUp(domain, ['looseDomain']) ?? [];
  }

  /** By display name or company name. */
  withName(name: string): Entry[] {
    return this.#lookUp(name, ['name']) ?? this.#lookUp(name, ['looseName']) ?? [];
  }

  /** For text that may be an id, a domain or a name. An id wins. */
  matching(text: string): Entry[] {
    const exact = this.withId(text);
    if (exact) return [exact];
    return this.#lookUp(text, ['domain', 'name']) ?? this.#lookUp(text, ['looseDomain', 'looseName']) ?? [];
  }

  /** The one customer that `text` fits. It throws rather than guess. */
  find(text: string): Entry {
    const fitting = this.matching(text);
    if (fitting[0] && fitting.length === 1) return fitting[0];
    const list = (entries: Entry[], word: string): string =>
      clip(entries.map((entry) => labelOf(this.#namesOf(entry))).join(` ${word} `), 600);
    const nearest = fitting.length === 0 && list(this.nearest(text), 'or');
    const advice = nearest ? `Did you mean ${nearest}?` : 'Look it up in the list of customers.';
    const message =
      fitting.length > 0
        ? `"${clip(text)}" fits ${list(fitting, 'and')}. Use the id.`
        : `No customer has the id, domain or name "${clip(text)}". ${advice}`;
    throw noSuchCustomer(message);
  }

  /** The few customers that `text` may have meant, nearest first. They are for a message, never to act on. */
  nearest(text: string): Entry[] {
    const typed = withoutAccents(clip(text));
    if (!typed) return [];
    return this.all()
      .map((entry) => {
        const { id, domain, displayName, companyName } = this.#namesOf(entry);
        const known = [id, domain, displayName, companyName].map((name) => withoutAccents(name ?? ''));
        return { entry, share: Math.min(...known.map((name) => shareMistyped(typed, name))) };
      })
      .filter(({ share }) => share <= MAX_SHARE_MISTYPED)
      .sort((a, b) => a.share - b.share)
      .slice(0, MAX_NEAREST)
      .map(({ entry }) => entry);
  }

  #lookUp(text: string, spellings: Spelling[]): Entry[] | undefined {
    const ids = spellings.flatMap((spelling) => [...(this.#idsByKey.get(keyOf(spelling, text)) ?? [])]);
    return ids.length > 0 ? [...new Set(ids)].flatMap((id) => this.#byId.get(id) ?? []) : undefined;
  }
}

/** Empty for text that has nothing left to compare. */
function keyOf(spelling: Spelling, text: string | null | undefined): string {
  const spelt = SPELLINGS[spelling](text ?? '');
  return spelt && `${spelling} ${spelt}`;
}

const keysOf = ({ domain, displayName, companyName }: CustomerNames): string[] =>
  [
    keyOf('domain', domain),
    keyOf('looseDomain', domain),
    ...[displayName, companyName].flatMap((name) => [keyOf('name', name), keyOf('looseName', name)]),
  ].filter(Boolean);
