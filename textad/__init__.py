"""Find what does not belong in text."""
