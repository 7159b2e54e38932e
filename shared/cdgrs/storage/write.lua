-- Applies changes to records, and logs which records changed, as one atomic step.
-- ARGV: the store's prefix, the packed changes, the write's fingerprint or '', a random mark.
local prefix, fingerprint = ARGV[1], ARGV[3]
local LOG_ENTRIES, REMEMBER_SECONDS = 2000, 900

local receipt = prefix .. 'receipt:' .. fingerprint
if fingerprint ~= '' then
  local earlier = redis.call('GET', receipt)
  if earlier then return cmsgpack.unpack(earlier) end
end

local clock = redis.call('TIME')
local now = struct.pack('<I8', clock[1] * 1000000 + clock[2])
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
      if struct.unpack('<I8', value) == 0 then value = now .. string.sub(value, 9) end
      if old and struct.unpack('<I8', old) > struct.unpack('<I8', value) then
        outdated = outdated + row
      else
        if old then replaced = replaced + row else stored = stored + row end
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
redis.call('XADD', prefix .. 'log', 'MAXLEN', '~', LOG_ENTRIES, sequence,
  'after', after, 'records', table.concat(changed, ' '))

local counts = {stored, replaced, outdated}
if fingerprint ~= '' then redis.call('SET', receipt, cmsgpack.pack(counts), 'EX', REMEMBER_SECONDS) end
return counts
