"""Skip-thought sentence vectors (Kiros et al. 2015). Importing this package doesn't import torch."""

from textad.encoders.skip_thoughts.names import SUFFIX, VARIANTS, is_skip_thoughts

__all__ = ["SUFFIX", "VARIANTS", "is_skip_thoughts"]
