"""What a corpus is about: communities in the neighbour graph, with their words and names."""
