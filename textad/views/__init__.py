"""Pure functions from results to figures, escaped HTML and export files."""
