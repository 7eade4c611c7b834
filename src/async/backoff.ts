/** Doubles with each step up to `maxMs`, less up to half, so that processes do not retry in unison. */
export const backoffMs = (step: number, firstMs: number, maxMs: number): number =>
  Math.ceil(Math.min(firstMs * 2 ** step, maxMs) * (0.5 + Math.random() / 2));
