"""Colours that colour-blind readers can tell apart (Okabe and Ito; Tol), on light and dark."""

ACCENT, FLAGGED, MUTED = "#3B8FC7", "#D55E00", "#8A94A0"
SERIES = (
    "#3B8FC7",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#7B68C8",
    "#56B4E9",
    "#999933",
    "#AA4499",
    "#44AA99",
    "#A6761D",
)


def series_colour(number: int) -> str:
    return SERIES[number % len(SERIES)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"
