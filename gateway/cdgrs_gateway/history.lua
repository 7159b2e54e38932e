-- Removes and saves answers, then removes the oldest ones that are past the age or the count.
-- ARGV: the store's prefix, packed ids to remove, packed {id, owners, answer} to save,
-- the first id that is young enough, the most answers to keep. Returns the number that it let go.
local prefix, youngest, most = ARGV[1], ARGV[4], tonumber(ARGV[5])
local all, EXPIRED_A_CALL = prefix .. 'answers', 2000

local function remove(id)
  local key = prefix .. 'answer:' .. id
  local stored = redis.call('GET', key)
  if stored then
    for _, owner in ipairs((cmsgpack.unpack(stored))[1]) do
      redis.call('ZREM', prefix .. 'answers:' .. owner, id)
    end
    redis.call('DEL', key)
  end
  redis.call('ZREM', all, id)
end

for _, id in ipairs(cmsgpack.unpack(ARGV[2])) do remove(id) end

-- Ids begin with their time and all scores are equal, so each set is in order of time.
for _, entry in ipairs(cmsgpack.unpack(ARGV[3])) do
  local id, owners, answer = unpack(entry)
  redis.call('SET', prefix .. 'answer:' .. id, cmsgpack.pack({owners, answer}))
  redis.call('ZADD', all, 0, id)
  for _, owner in ipairs(owners) do redis.call('ZADD', prefix .. 'answers:' .. owner, 0, id) end
end

local excess = math.max(redis.call('ZCARD', all) - most, redis.call('ZLEXCOUNT', all, '-', '(' .. youngest))
excess = math.min(excess, EXPIRED_A_CALL)
if excess > 0 then
  for _, id in ipairs(redis.call('ZRANGE', all, 0, excess - 1)) do remove(id) end
end
return excess
