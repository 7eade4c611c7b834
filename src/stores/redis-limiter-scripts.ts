// Stored data, version 1: a hash of state, and a sorted set of the tickets that were sent, by date. Every date is
// Redis's own. A script is atomic, so processes cannot book the same room twice.

// Keys outlive their last use by this, on top of any window or pause.
const KEEP_MS = 3_600_000;
// A cap binds clients that state none for this long after its window, so one that is taken out of use soon ends.
const CAP_LINGERS_MS = 60_000;
// Clients may state different caps, so more tickets are kept than this client's needs.
const KEEP_TICKETS = 10_000;

const START = `
local state, sent = KEYS[1], KEYS[2]
local version = redis.call('HGET', state, 'version')
if version and version ~= '1' then
  return redis.error_reply('ERR the shared limit was written by a later release. Upgrade workspace-security-sdk')
end
local ask = cjson.decode(ARGV[1])
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local function number(field) return tonumber(redis.call('HGET', state, field)) or 0 end
-- A pause that begins in the future is from before the clock was set back.
local isPaused = number('pausedAt') <= now and now < number('pausedUntil')
local function save(forMs, ...)
  redis.call('HSET', state, 'version', 1, ...)
  local keepMs = math.ceil(forMs + ${KEEP_MS})
  for _, key in ipairs(KEYS) do
    if redis.call('PTTL', key) < keepMs then redis.call('PEXPIRE', key, keepMs) end
  end
end`;

export const BOOK = `${START}
if isPaused then return cjson.encode({ booked = 0, waitMs = number('pausedUntil') - now, isPaused = true }) end

local cap = ask.cap
if cap then
  redis.call('HSET', state, 'cap', cjson.encode(cap), 'capUntil', now + cap.windowMs + ${CAP_LINGERS_MS})
elseif now < number('capUntil') then
  cap = cjson.decode(redis.call('HGET', state, 'cap'))
end
-- Tickets from before the clock was set back count from now, so they cost one window at most.
for _, ticket in ipairs(redis.call('ZRANGEBYSCORE', sent, now + 1, '+inf')) do
  redis.call('ZADD', sent, now, ticket)
end

local answer = { booked = 0, waitMs = 0, isPaused = false }
for _, ticket in ipairs(ask.tickets) do
  local oldest = cap and redis.call('ZRANGE', sent, -cap.limit, -cap.limit, 'WITHSCORES')[2]
  answer.waitMs = oldest and math.max(0, oldest + cap.windowMs - now) or 0
  if answer.waitMs > 0 then break end
  redis.call('ZADD', sent, now, ticket)
  answer.booked = answer.booked + 1
end
redis.call('ZREMRANGEBYRANK', sent, 0, -1 - math.max(${KEEP_TICKETS}, cap and cap.limit or 0))
save(cap and cap.windowMs or 0)
return cjson.encode(answer)`;

export const SETTLE = `${START}
if ask.wasUsed then redis.call('ZADD', sent, 'XX', now, ask.ticket) else redis.call('ZREM', sent, ask.ticket) end`;

export const PAUSE = `${START}
if isPaused then
  save(ask.waitMs, 'pausedUntil', math.max(number('pausedUntil'), now + ask.waitMs))
else
  save(ask.waitMs, 'pausedAt', now, 'pausedUntil', now + ask.waitMs)
end`;
