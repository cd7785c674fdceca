"""The one graph: each text's nearest among a fixed sample, the reference."""
