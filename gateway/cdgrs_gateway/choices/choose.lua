-- Sets or clears an answer's choice, corrects the counts, and marks the choice as not yet settled.
-- ARGV: the store's prefix, the id of the answer's first page, the packed choice or false, the key and the field
-- prefix of its counts or '', and the request's fingerprint or ''.
-- Returns the rank that was chosen before, or 0; or nil if the answer is no longer saved.
local prefix, id, choice = ARGV[1], ARGV[2], cmsgpack.unpack(ARGV[3])
local counts, cell, fingerprint = ARGV[4], ARGV[5], ARGV[6]
local key, receipt, REMEMBER_SECONDS = prefix .. 'choice:' .. id, prefix .. 'receipt:' .. fingerprint, 900
local PAGE, PLACE, RANK, ITEMS = 1, 2, 3, 5

if redis.call('EXISTS', prefix .. 'answer:' .. id) == 0 then return nil end
local earlier = fingerprint ~= '' and redis.call('GET', receipt)
if earlier then
  -- Replicas may still lack the first attempt. Waiting for them to have this write covers that one.
  redis.call('EXPIRE', receipt, REMEMBER_SECONDS)
  return tonumber(earlier)
end

local function count(rank, step)
  if rank == 0 or counts == '' then return end
  redis.call('HINCRBY', counts, cell .. 'choices', step)
  redis.call('HINCRBY', counts, cell .. 'ranks', step * rank)
  redis.call('HINCRBY', counts, cell .. 'squares', step * rank * rank)
end

local stored = redis.call('GET', key)
local version, rank, before, tried = unpack(stored and cmsgpack.unpack(stored) or {0, 0, false, {}})
local same = choice == before or (choice and before and choice[PAGE] == before[PAGE] and choice[PLACE] == before[PLACE])

if not same then
  local known, new_rank = {}, choice and choice[RANK] or 0
  for _, item in ipairs(tried) do known[table.concat(item, '\t')] = true end
  for _, item in ipairs(choice and choice[ITEMS] or {}) do
    if not known[table.concat(item, '\t')] then tried[#tried + 1] = item end
  end
  count(rank, -1)
  count(new_rank, 1)
  redis.call('SET', key, cmsgpack.pack({version + 1, new_rank, choice, tried}))
  redis.call('SADD', prefix .. 'choice:unsettled', id)
end
if fingerprint ~= '' then redis.call('SET', receipt, rank, 'EX', REMEMBER_SECONDS) end
return rank
