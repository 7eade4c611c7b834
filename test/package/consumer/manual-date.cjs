// The manual's examples name months, and the mock's history ends today. Preloaded, this makes today the manual's day.
const ahead = Number(process.env.CLOCK_AHEAD_MS);
const { now } = Date;
Date.now = () => now() + ahead;
globalThis.Date = new Proxy(Date, {
  construct: (Real, args) => new Real(...(args.length > 0 ? args : [Date.now()])),
});
