"""Scoring corpora of any size with a saved detector."""
