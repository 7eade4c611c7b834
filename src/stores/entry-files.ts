import { type Entry, parseEntry } from './entry.js';

const OWNER_ONLY_FOLDER = { recursive: true, mode: 0o700 };
const OWNER_ONLY_FILE = { mode: 0o600 };

const SHARD = /^[\da-f]{2}$/;
const ENTRY_FILE = /^[\da-f]{64}(?=\.json$)/;
const DRAFT = /^[\da-f]{64}\.[\da-f-]{36}\.(write|removal)$/;
const REMOVED_ENTRY = 'entry';

export const codeOf = (error: unknown): string | undefined => (error as { code?: string }).code;

function unlessMissing<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/**
 * The files of a store: `ab/ab….json` for each entry, named by the hash of its key, and `drafts/`.
 *
 * There is no lock for a killed process to leave behind. A writer makes a draft, removes every other draft
 * of that entry, checks its condition, and commits with one rename that needs its own draft. Of two writers,
 * at least one sees the other's draft, so a commit fails with ENOENT if another has come since its check.
 *
 * The calls are synchronous because nearly all take less time than a trip to Node's thread pool.
 */
export class EntryFiles {
  // Not imported, so that a program that uses only Redis loads and bundles without them.
  readonly #fs = process.getBuiltinModule('node:fs');
  readonly #path = process.getBuiltinModule('node:path');
  readonly #crypto = process.getBuiltinModule('node:crypto');
  readonly #drafts: string;
  readonly folder: string;

  constructor(folder: string) {
    this.folder = this.#path.resolve(folder);
    this.#drafts = this.#path.join(this.folder, 'drafts');
  }

  /** A name that every disk takes, whatever the key's length, letters and case. */
  idOf(key: string): string {
    return this.#crypto.createHash('sha256').update(key).digest('hex');
  }

  /** Gives `undefined` for an entry that is absent or has expired. */
  read(id: string): Entry | undefined {
    const file = this.#fileOf(id);
    const text = unlessMissing(() => this.#fs.readFileSync(file, 'utf8'));
    // An empty file, as a power cut can leave, is damaged and not absent: it shows that a write was begun.
    if (text === undefined) return undefined;
    const entry = parseEntry(`fileStore: ${file}`, text);
    return entry.expiresAt === undefined || entry.expiresAt > Date.now() ? entry : undefined;
  }

  /** Says whether `condition` held, and so whether the entry was written. With `flush`, it outlasts a power cut. */
  write(id: string, text: string, condition: () => boolean, flush = false): boolean {
    const file = this.#fileOf(id);
    const shard = this.#path.dirname(file);
    return this.#change(
      id,
      'write',
      (draft) => this.#fs.writeFileSync(draft, text, { ...OWNER_ONLY_FILE, flush }),
      condition,
      (draft) => {
        const isNewShard = this.#fs.mkdirSync(shard, OWNER_ONLY_FOLDER) !== undefined;
        this.#fs.renameSync(draft, file);
        if (flush) this.#flushFolder(shard);
        if (flush && isNewShard) this.#flushFolder(this.folder);
      },
    );
  }

  /** The draft of a removal is a folder, and the commit moves the entry into it. */
  remove(id: string, condition: () => boolean): void {
    const file = this.#fileOf(id);
    if (!this.#fs.statSync(file, { throwIfNoEntry: false })) return;
    this.#change(
      id,
      'removal',
      (draft) => this.#fs.mkdirSync(draft, { mode: OWNER_ONLY_FOLDER.mode }),
      condition,
      (draft) => this.#fs.renameSync(file, this.#path.join(draft, REMOVED_ENTRY)),
    );
    this.#removeIfEmpty(this.#path.dirname(file));
  }

  /** With no condition to check, it needs no draft. */
  delete(id: string): void {
    const file = this.#fileOf(id);
    unlessMissing(() => this.#fs.unlinkSync(file));
    this.#removeIfEmpty(this.#path.dirname(file));
  }

  makeFolders(): void {
    this.#fs.mkdirSync(this.#drafts, OWNER_ONLY_FOLDER);
  }

  shards(): string[] {
    return unlessMissing(() => this.#fs.readdirSync(this.folder))?.filter((name) => SHARD.test(name)) ?? [];
  }

  idsIn(shard: string): string[] {
    const names = unlessMissing(() => this.#fs.readdirSync(this.#path.join(this.folder, shard))) ?? [];
    return names.flatMap((name) => name.match(ENTRY_FILE) ?? []);
  }

  removeDraftsBefore(time: number): void {
    this.#removeDrafts((draft) => (unlessMissing(() => this.#fs.statSync(draft).mtimeMs) ?? time) < time);
  }

  #change(
    id: string,
    kind: 'write' | 'removal',
    prepare: (draft: string) => void,
    condition: () => boolean,
    commit: (draft: string) => void,
  ): boolean {
    const prefix = this.#path.join(this.#drafts, id);
    const draft = `${prefix}.${this.#crypto.randomUUID()}.${kind}`;
    try {
      prepare(draft);
      this.#removeDrafts((other) => other !== draft && other.startsWith(prefix));
      if (!condition()) return false;
      commit(draft);
      return true;
    } finally {
      try {
        if (this.#fs.existsSync(draft)) this.#removeDraft(draft);
      } catch {
        // The result stands, and a later sweep removes the draft.
      }
    }
  }

  #removeIfEmpty(shard: string): void {
    try {
      this.#fs.rmdirSync(shard);
    } catch {
      // Only an empty folder goes, which would still take a block of the disk.
    }
  }

  /** Windows cannot flush a folder. */
  #flushFolder(folder: string): void {
    if (process.platform === 'win32') return;
    const handle = unlessMissing(() => this.#fs.openSync(folder, 'r'));
    if (handle === undefined) return;
    try {
      this.#fs.fsyncSync(handle);
    } finally {
      this.#fs.closeSync(handle);
    }
  }

  #removeDrafts(matches: (draft: string) => boolean): void {
    for (const name of this.#fs.readdirSync(this.#drafts)) {
      const draft = this.#path.join(this.#drafts, name);
      if (DRAFT.test(name) && matches(draft)) this.#removeDraft(draft);
    }
  }

  #removeDraft(draft: string): void {
    const isFolder = draft.endsWith('.removal');
    unlessMissing(() => this.#fs.unlinkSync(isFolder ? this.#path.join(draft, REMOVED_ENTRY) : draft));
    if (isFolder) unlessMissing(() => this.#fs.rmdirSync(draft));
  }

  #fileOf(id: string): string {
    return this.#path.join(this.folder, id.slice(0, 2), `${id}.json`);
  }
}
