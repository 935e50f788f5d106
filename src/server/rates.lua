-- Adds to a visitor's count for the current window, which starts with their first operation.
-- KEYS: the counter
-- ARGV: how much to add; the window's length in ms
-- Returns: the count before; the ms left in the window

local count = redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2], 'NX')
return { count - ARGV[1], redis.call('PTTL', KEYS[1]) }
