import type { Message } from '../errors/words.js';
import { invalidInput } from '../schema/check.js';

/** A user's file. Bytes are best, because text may have been decoded wrongly already. */
export type UserFile = string | Uint8Array | ArrayBuffer;

/** How errors speak of a file. */
export interface Source {
  /** The function that the user called, such as `parseRoster`. */
  operation: string;
  /** Such as `the roster`. */
  name: string;
}

/** `where` is a line, or by default the whole file. */
export function refuse({ operation, name }: Source, message: Message, where = name): never {
  throw invalidInput(operation, [{ path: [where], message }]);
}
