"""Colours shared by the document views: Okabe and Ito's, which colour-blind readers can tell apart."""

_GROUPS = (
    (128, 128, 128),
    (230, 159, 0),
    (86, 180, 233),
    (0, 158, 115),
    (204, 121, 167),
    (0, 114, 178),
    (213, 94, 0),
    (200, 190, 40),
)
BORDER = "#D55E00"
TRUE_BORDER = "#009E73"
STATISTIC = "#3B8FC7"


def group_colour(group: int, opacity: float = 1.0) -> str:
    red, green, blue = _GROUPS[group % len(_GROUPS)]
    return f"rgba({red},{green},{blue},{opacity})"
