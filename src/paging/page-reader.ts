import { onAbort } from '../async/abort.js';
import type { PageReply, PageSource } from './page.js';
import type { PageRequest } from './position.js';

const nameOf = ({ page, pageSize }: PageRequest): string => `${page} ${pageSize}`;

/** Reads pages, some ahead of need. */
export class PageReader<Item> {
  readonly #reads = new Map<string, { reply: Promise<PageReply<Item>>; controller: AbortController }>();

  constructor(private readonly source: PageSource<Item>) {}

  /** Gives a page, and starts on those `ahead`. Nothing else starts a read. */
  take(request: PageRequest, ahead: PageRequest[] = []): Promise<PageReply<Item>> {
    const reply = this.#start(request);
    for (const next of ahead) void this.#start(next);
    this.#reads.delete(nameOf(request));
    return reply;
  }

  cancel(): void {
    for (const { controller } of this.#reads.values()) controller.abort();
    this.#reads.clear();
  }

  #start(request: PageRequest): Promise<PageReply<Item>> {
    const started = this.#reads.get(nameOf(request));
    if (started) return started.reply;
    const { signal, read } = this.source;
    signal?.throwIfAborted();
    const controller = new AbortController();
    const unsubscribe = onAbort(signal, () => controller.abort(signal?.reason));
    const reply = read(request.page, request.pageSize, controller.signal).finally(unsubscribe);
    // A failure is the walk's only if the walk gets as far as this page.
    reply.catch(() => {});
    this.#reads.set(nameOf(request), { reply, controller });
    return reply;
  }
}
