"""The parts of the group finder: views of the texts, the search, its evidence, and its words."""
