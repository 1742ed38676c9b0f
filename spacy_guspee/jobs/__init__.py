"""Run a pipeline over many documents: in shards, on many cores, and resumably."""
