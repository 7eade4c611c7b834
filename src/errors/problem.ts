import * as z from 'zod';

// A malformed field must not cost the reader the rest of the explanation.
const ifValid = <Field extends z.ZodType>(field: Field) => z.optional(z.catch(z.optional(field), undefined));

/** The service's explanation of a failure. */
export const Problem = z.looseObject({
  status: ifValid(z.number()),
  title: ifValid(z.string()),
  errors: ifValid(z.array(z.unknown())),
  /** An ISO string, unlike the service's other times. */
  timestamp: ifValid(z.string()),
  traceId: ifValid(z.string()),
});
export interface Problem extends z.infer<typeof Problem> {}
