// The bytes that an open file holds in memory.
CALL bm_info()
RETURN mem_usage
