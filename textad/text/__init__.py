"""Paragraphs, sentences and words, all with character offsets."""
