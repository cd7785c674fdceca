"""The on-disk store and the worker process."""
