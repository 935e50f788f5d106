-- Applies changes to a pool and moves its mark, unless someone else has moved it.
--
-- KEYS[1]  the pool
-- ARGV[1]  the label that the changes follow from. A label starts with 1 if the pool leaves candidates out, else 0
-- ARGV[2]  the rest of the new label
-- ARGV[3]  how many posts the pool may hold
-- ARGV[4]  how long it may stay idle, in milliseconds
-- ARGV[5]… a member and its score, for each change. The score is empty for a post that is no longer a candidate

if redis.call('ZSCORE', KEYS[1], ARGV[1]) == false then return end
local is_cut = string.sub(ARGV[1], 1, 1) == '1'
-- Below the cut, a post that changed would get ahead of better ones that did not.
local floor = is_cut and tonumber(redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')[2]) or -math.huge
redis.call('ZREM', KEYS[1], ARGV[1])

for index = 5, #ARGV, 2 do
  local member, score = ARGV[index], ARGV[index + 1]
  if score ~= '' and tonumber(score) >= floor then
    redis.call('ZADD', KEYS[1], score, member)
  else
    redis.call('ZREM', KEYS[1], member)
  end
end

if redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -ARGV[3] - 1) > 0 then is_cut = true end
redis.call('ZADD', KEYS[1], '+inf', (is_cut and '1' or '0') .. ARGV[2])
redis.call('PEXPIRE', KEYS[1], ARGV[4])
