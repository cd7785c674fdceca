"""What is measured on each sentence. A style feature is an object in a file of its own, listed by a lens."""

from textad.breach.features.base import StyleFeature
from textad.breach.features.states import STATES
from textad.breach.features.surface import SURFACE

# Those in the style space, which `style` and `any` share.
FEATURES: tuple[StyleFeature, ...] = (SURFACE, STATES)
