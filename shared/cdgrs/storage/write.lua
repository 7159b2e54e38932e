-- Applies changes to records, and logs which records changed, as one atomic step.
-- ARGV: the store's prefix, the packed changes, the write's fingerprint or '', a random mark,
-- the packed versions that the changes rest on, and the time for values without one, or 0 for now.
-- Returns three counts and that time, or nil if one of the versions is no longer stored.
local prefix, fingerprint = ARGV[1], ARGV[3]
local LOG_BYTES, ENTRY_OVERHEAD_BYTES, REMEMBER_SECONDS = 16 * 2 ^ 20, 48, 900

local receipt = prefix .. 'receipt:' .. fingerprint
if fingerprint ~= '' then
  local earlier = redis.call('GET', receipt)
  if earlier then
    -- Replicas may still lack the first attempt. Waiting for them to have this write covers that one.
    redis.call('EXPIRE', receipt, REMEMBER_SECONDS)
    return cmsgpack.unpack(earlier)
  end
end

for _, version in ipairs(cmsgpack.unpack(ARGV[5])) do
  local slot, field, time = unpack(version)
  if string.sub(redis.call('HGET', prefix .. slot, field) or '', 1, 8) ~= time then return nil end
end

local clock = redis.call('TIME')
local micros = clock[1] * 1000000 + clock[2]
local stamp = ARGV[6] == '0' and micros or tonumber(ARGV[6])
local packed_stamp = struct.pack('<I8', stamp)

-- A time may be up to a day ahead, as a local time without its zone is. Until it has passed, it yields to
-- a write stamped about now or later, but not to history. Rows of one write meet as they are stamped.
local SLOW_CLOCK_MICROS = 15 * 60 * 1000000
local written_ahead = {}
local function outranks(old, time, key, field)
  local old_time = struct.unpack('<I8', old)
  if old_time > micros and not written_ahead[key .. field] then old_time = micros - SLOW_CLOCK_MICROS end
  return old_time > time
end

local stored, replaced, outdated, removed = 0, 0, 0, 0
local changed = {}

for n, change in ipairs(cmsgpack.unpack(ARGV[2])) do
  local kind, slot, name, fields, values, remove, drop, counted, creates = unpack(change)
  local row = counted and 1 or 0
  local key, index = prefix .. kind .. ':' .. slot, prefix .. 'index:' .. kind
  changed[n] = kind .. ':' .. slot

  if drop then
    removed = removed + row * math.max(redis.call('HLEN', key) - 1, 0)
    redis.call('DEL', key)
  elseif #remove > 0 then
    removed = removed + row * redis.call('HDEL', key, unpack(remove))
  end

  if #fields > 0 and (creates or redis.call('EXISTS', key) == 1) then
    local is_new = redis.call('SADD', index, slot) == 1
    local held = is_new and {} or redis.call('HMGET', key, unpack(fields))
    local latest, writes, count = {}, {'', name}, 2
    for i, field in ipairs(fields) do
      local value, old = values[i], latest[field] or held[i]
      local time = struct.unpack('<I8', value)
      if time == 0 then time, value = stamp, packed_stamp .. string.sub(value, 9) end
      if old and outranks(old, time, key, field) then
        outdated = outdated + row
      else
        if old then replaced = replaced + row else stored = stored + row end
        if time > micros then written_ahead[key .. field] = true end
        latest[field], writes[count + 1], writes[count + 2] = value, field, value
        count = count + 2
      end
    end
    redis.call('HSET', key, unpack(writes))
  elseif (drop or #remove > 0) and redis.call('HLEN', key) <= 1 then
    redis.call('DEL', key)
    redis.call('SREM', index, slot)
  end
end

local head = prefix .. 'head'
local after = redis.call('HGET', head, 'mark') or ''
redis.call('HSET', head, 'mark', ARGV[4])
redis.call('HINCRBY', head, 'changes', stored + replaced + removed)
local sequence = redis.call('HINCRBY', head, 'sequence', 1)
local log, records = prefix .. 'log', table.concat(changed, ' ')
redis.call('XADD', log, sequence, 'after', after, 'records', records)

-- The log has two halves. When the newer one is full, the older one goes.
if redis.call('HINCRBY', head, 'half_bytes', #records + ENTRY_OVERHEAD_BYTES) > LOG_BYTES / 2 then
  local half_start = tonumber(redis.call('HGET', head, 'half_start') or 0)
  if half_start <= sequence then redis.call('XTRIM', log, 'MINID', half_start) end  -- A restore counts anew.
  redis.call('HSET', head, 'half_start', sequence + 1, 'half_bytes', 0)
end

local outcome = {stored, replaced, outdated, stamp}
if fingerprint ~= '' then redis.call('SET', receipt, cmsgpack.pack(outcome), 'EX', REMEMBER_SECONDS) end
return outcome
