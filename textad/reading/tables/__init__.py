"""A grid of cells to a table: its header, its rows and its text columns."""
