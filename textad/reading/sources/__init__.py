"""Paths, uploads and archives, as files whose bytes or characters can be read within the limits."""
