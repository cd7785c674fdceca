"""The ways of looking at a document. A lens is an object in a file of its own, listed here."""

from textad.breach.lenses.any_change import ANY
from textad.breach.lenses.base import Lens
from textad.breach.lenses.outliers import OUTLIERS
from textad.breach.lenses.style import STYLE

LENSES: dict[str, Lens] = {lens.name: lens for lens in (STYLE, ANY, OUTLIERS)}
DEFAULT_LENS = STYLE.name
