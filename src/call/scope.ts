import { notify } from '../async/listener.js';
import type { Emit } from '../http/events.js';
import type { Send } from '../http/stage.js';
import { buildPipeline, type Settings } from './pipeline.js';

/** What a client shares with those that `forWorkspace` makes from it. */
export class Transport {
  readonly emit: Emit | undefined;
  readonly send: Send;

  constructor(readonly settings: Settings) {
    const { onEvent } = settings;
    this.emit = onEvent && ((event) => notify(onEvent, event));
    this.send = buildPipeline(settings, this.emit);
  }
}

/** One workspace's view of the transport. */
export class Scope {
  constructor(
    readonly transport: Transport,
    readonly workspace: string | undefined,
  ) {}
}
