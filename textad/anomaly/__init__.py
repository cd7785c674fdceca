"""Which texts of a corpus don't belong, and why."""
