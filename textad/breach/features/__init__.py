"""What is measured on each sentence. A style feature is an object in a file of its own, listed here."""

from textad.breach.features.base import StyleFeature
from textad.breach.features.states import STATES
from textad.breach.features.surface import SURFACE

FEATURES: tuple[StyleFeature, ...] = (SURFACE, STATES)
MODEL_FREE = tuple(feature for feature in FEATURES if feature.model is None)
