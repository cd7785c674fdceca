"""Shapes drawn round texts on the map."""

from collections.abc import Sequence

import numpy as np

from textad.anomaly.review.view import Point

MOST_CORNERS = 60  # an outline travels in the URL


def outline(xs: Sequence[float], ys: Sequence[float]) -> tuple[Point, ...]:
    """From a lasso's corners, or from two opposite ones of a box."""
    if len(xs) == 2:
        xs, ys = (*xs, *xs[::-1]), np.repeat(ys, 2).tolist()
    step = -(-len(xs) // MOST_CORNERS)
    return tuple((round(x, 3), round(y, 3)) for x, y in zip(xs[::step], ys[::step], strict=True))


def inside(places: np.ndarray, outlines: Sequence[Sequence[Point]]) -> np.ndarray:
    x, y = places.T
    found = np.zeros(len(places), bool)
    for corners in filter(None, outlines):
        xs, ys = np.array(corners).T
        near = np.flatnonzero((x >= xs.min()) & (x <= xs.max()) & (y >= ys.min()) & (y <= ys.max()))
        near_x, near_y = x[near], y[near]
        # A place is inside if it crosses an odd number of edges on its way out to the right.
        odd = np.zeros(len(near), bool)
        for x1, y1, x2, y2 in zip(xs, ys, np.roll(xs, 1), np.roll(ys, 1), strict=True):
            if y1 != y2:
                odd ^= ((y1 > near_y) != (y2 > near_y)) & (
                    near_x < x1 + (near_y - y1) * (x2 - x1) / (y2 - y1)
                )
        found[near[odd]] = True
    return found
