"""From a corpus's rows to the passages that are read."""
