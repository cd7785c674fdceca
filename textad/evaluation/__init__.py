"""Measuring both analyses against labels."""
