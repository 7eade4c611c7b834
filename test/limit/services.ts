// Each limiter takes the time of a request, and gives 0 or the milliseconds until there is room.

export function fixedWindow(limit, windowMs, phaseMs = 0) {
  const used = new Map();
  return (now) => {
    const window = Math.floor((now + phaseMs) / windowMs);
    used.set(window, (used.get(window) ?? 0) + 1);
    return used.get(window) <= limit ? 0 : (window + 1) * windowMs - phaseMs - now;
  };
}

export function slidingWindow(limit, windowMs) {
  const dates = [];
  return (now) => {
    const waitMs = (dates.at(-limit) ?? -windowMs) + windowMs - now;
    if (waitMs <= 0) dates.push(now);
    return Math.max(0, waitMs);
  };
}

export function bucket(size, perSecond) {
  let [tokens, last] = [size, 0];
  return (now) => {
    tokens = Math.min(size, tokens + ((now - last) * perSecond) / 1000);
    last = now;
    if (tokens < 1) return ((1 - tokens) * 1000) / perSecond;
    tokens--;
    return 0;
  };
}

/** The headers of a 429. */
export const tooMany = (waitMs, limit) => ({
  'x-rate-limit-retry-after-seconds': String(waitMs / 1000),
  ...(limit && { 'x-rate-limit-limit': String(limit) }),
});

/** The most of these dates that lie within one window. */
export const busiestWindow = (dates, windowMs) =>
  Math.max(...dates.map((start) => dates.filter((date) => date >= start && date < start + windowMs).length));

/** Gives each workspace a limiter of its own. */
export function eachWorkspace(make) {
  const limiters = {};
  return (now, workspace) => {
    limiters[workspace] ??= make();
    return limiters[workspace](now);
  };
}

/** Numbers from 0 up to 1, the same for each seed. */
export function seeded(seed) {
  let state = seed + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
