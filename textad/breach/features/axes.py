"""Learned directions in the features: those in which classmates differ, and the one from people to chatbots.

A place on an axis says nothing of who wrote a text: many learners of English lie at the chatbots' end.
So each axis is centred on the document, and only differences within it are ever seen.
"""

import numpy as np

from textad.breach.features.base import Rows
from textad.breach.fitted_parts import Part

WRITER, CHATBOT = "writer", "chatbot"


def axis_name(axes: str, feature: str) -> str:
    return f"axes.{axes}.{feature}"


def along_axes(rows: Rows, weights: np.ndarray, part: Part) -> dict[str, np.ndarray]:
    """Scaled so that, in one person's text, the mean of n words varies by about 1/n on each axis."""
    placed = {}
    for axes in (WRITER, CHATBOT):
        places = np.sum([values @ part[axis_name(axes, it.name)] for it, values in rows.items()], axis=0)
        placed[axes] = places - weights @ places / weights.sum()
    return placed
