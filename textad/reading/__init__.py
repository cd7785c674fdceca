"""Bytes to a Corpus or a Document."""
