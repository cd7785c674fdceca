"""Colours shared by the document views: Okabe and Ito's, which colour-blind readers can tell apart."""

from textad.views.palette import ACCENT, FLAGGED, translucent

_GROUPS = ("#808080", "#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#C8BE28")
BORDER, TRUE_BORDER, STATISTIC, SELECTED = FLAGGED, "#009E73", ACCENT, "#CC79A7"


def group_colour(group: int, opacity: float = 1.0) -> str:
    return translucent(_GROUPS[group % len(_GROUPS)], opacity)
