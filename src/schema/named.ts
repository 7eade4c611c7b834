/**
 * Makes an editor show a type by its own name, and not as the schema that it comes from. An interface would
 * too, but programs pass these types as `Record<string, unknown>`, which an interface does not fit.
 */
export type Named<Fields> = Pick<Fields, keyof Fields>;
