"""Fitting and measuring the three lenses for documents."""
