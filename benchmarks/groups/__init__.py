"""Fitting and judging the model that orders groups."""
