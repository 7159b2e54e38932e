-- Saves and counts answers, takes a user out of others, then removes the oldest that are past the age or the count.
-- ARGV: the store's prefix; packed {id, {{owner, user id or '', favourites}, ...}, the rest, when asked, its cell or
-- false} to save; the owner to forget or ''; the first id that is young enough; the most answers to keep; the time;
-- an owner and a user id to put in place of the forgotten one unless that id is ''; the most labels of a day, and
-- the label of the others. Returns the number that it let go.
local prefix, forgotten, youngest, most = ARGV[1], ARGV[3], ARGV[4], tonumber(ARGV[5])
local heir = ARGV[8] ~= '' and {ARGV[7], ARGV[8]}
local all, STEP, FORGOTTEN_SECONDS = prefix .. 'answers', 2000, 900

-- Redis does nothing else meanwhile, so one run lets go of answers with only so many owners in all.
local OWNERS_A_RUN, owners_seen, let_go = 5000, 0, 0

local function remove(id)
  let_go = let_go + 1
  local key = prefix .. 'answer:' .. id
  local stored = redis.call('GET', key)
  redis.call('ZREM', all, id)
  if not stored then return {{}, ''} end
  local answer = cmsgpack.unpack(stored)
  owners_seen = owners_seen + #answer[1]
  for _, owner in ipairs(answer[1]) do redis.call('ZREM', prefix .. 'answers:' .. owner[1], id) end
  redis.call('DEL', key)
  return answer
end

-- choices/counts.py describes the keys.
local function count(cell, answers)
  local day, label, model, strategy = unpack(cell)
  local labels = prefix .. 'outcomes:labels:' .. day
  if label ~= '' and redis.call('SISMEMBER', labels, label) == 0 then
    if redis.call('SCARD', labels) < tonumber(ARGV[9]) then redis.call('SADD', labels, label) else label = ARGV[10] end
  end
  redis.call('SADD', prefix .. 'outcomes:days', day)
  redis.call('HINCRBY', prefix .. 'outcomes:' .. day, table.concat({day, label, model, strategy, 'answers'}, '\t'), answers)
end

-- A batch has few cells, so each is counted once, in the order in which they came.
local cells, answers_of = {}, {}
local function note(cell)
  local name = table.concat(cell, '\t')
  if not answers_of[name] then cells[#cells + 1] = cell end
  answers_of[name] = (answers_of[name] or 0) + 1
end

-- Ids begin with their time and all scores are equal, so each set is in order of time.
-- A user who was erased after the question was asked is left out.
local function save(id, owners, rest, asked, cell)
  local kept, has_member = {}, false
  for _, owner in ipairs(owners) do
    local erased = asked and redis.call('GET', prefix .. 'forgotten:' .. owner[1])
    if not erased or tonumber(erased) < asked then
      kept[#kept + 1], has_member = owner, has_member or owner[2] ~= ''
    end
  end
  if not has_member then return redis.call('DEL', prefix .. 'choice:' .. id) end
  redis.call('SET', prefix .. 'answer:' .. id, cmsgpack.pack({kept, rest}))
  if redis.call('ZADD', all, 0, id) == 1 and cell then note(cell) end  -- A batch may be sent twice.
  for _, owner in ipairs(kept) do redis.call('ZADD', prefix .. 'answers:' .. owner[1], 0, id) end
end

for _, entry in ipairs(cmsgpack.unpack(ARGV[2])) do save(unpack(entry)) end
for _, cell in ipairs(cells) do count(cell, answers_of[table.concat(cell, '\t')]) end

if forgotten ~= '' then
  redis.call('SET', prefix .. 'forgotten:' .. forgotten, ARGV[6], 'EX', FORGOTTEN_SECONDS)
  local ids = redis.call('ZRANGE', prefix .. 'answers:' .. forgotten, 0, STEP - 1)
  for _, id in ipairs(ids) do
    local answer, others, to_pass = remove(id), {}, heir
    redis.call('ZREM', prefix .. 'answers:' .. forgotten, id)
    for _, owner in ipairs(answer[1]) do  -- An heir who was a member too keeps their own favourites.
      if heir and owner[1] == heir[1] then to_pass = false end
    end
    for _, owner in ipairs(answer[1]) do
      if owner[1] ~= forgotten then
        others[#others + 1] = owner
      elseif to_pass then
        others[#others + 1] = {heir[1], heir[2], owner[3]}
      end
    end
    save(id, others, answer[2])
    if owners_seen >= OWNERS_A_RUN then break end
  end
  return let_go
end

local excess = math.max(redis.call('ZCARD', all) - most, redis.call('ZLEXCOUNT', all, '-', '(' .. youngest))
excess = math.min(excess, STEP)
if excess > 0 then
  for _, id in ipairs(redis.call('ZRANGE', all, 0, excess - 1)) do
    remove(id)
    redis.call('DEL', prefix .. 'choice:' .. id)
    if owners_seen >= OWNERS_A_RUN then break end
  end
end
return let_go
