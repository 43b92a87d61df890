"""A battle's state arrays, its jitted loop, its command log and its digest."""
