import { Fault } from '../http/fault.js';
import type { Stage } from '../http/stage.js';
import type { Gate } from './gate.js';

/** Holds a slot for the length of one attempt, and reports a 429 to the gate. */
export const limit =
  (gate: Gate): Stage =>
  async (request, next) => {
    const { history } = request;
    const { attempts } = history;
    // There is none if the request was never sent, as when no token came.
    const status = (): number | undefined => (history.attempts > attempts ? history.wire.status : undefined);
    const slot = await gate.enter(request);
    try {
      return await next(request);
    } catch (error) {
      if (error instanceof Fault && status() === 429) gate.refuse(request, slot, error);
      throw error;
    } finally {
      gate.leave(request, slot, status() !== undefined && status() !== 429);
    }
  };
