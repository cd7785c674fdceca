"""Themes as escaped HTML and as a table, for the page and the report alike."""

from html import escape

import numpy as np
import pandas as pd

from textad.anomaly.review.periods import Change
from textad.anomaly.review.review import Review
from textad.anomaly.review.themes import ListedTheme
from textad.views.corpus_times import sparkline
from textad.views.palette import MUTED, series_colour
from textad.wording import one_line, percent

NO_THEME_NAME = "Texts that fit no theme"


def change_of(review: Review, theme: ListedTheme) -> Change | None:
    """Since the reference, if there is one, and else between the earlier and the later half of the texts."""
    result, total = review.result, review.themes.total
    if result.compared_with:
        return Change(theme.before, len(theme.rows) / total, len(result.model.reference), total)
    return result.periods.change(theme.rows) if result.periods else None


def change_in_words(change: Change | None, only_if_clear: bool = False) -> str:
    if change is None or (only_if_clear and not change.is_clear):
        return ""
    arrow = "" if not change.is_clear else "▲ " if change.after > change.before else "▼ "
    return f"{arrow}{percent(change.before)} → {percent(change.after)}"


def change_heading(review: Review) -> str:
    return "Reference → this batch" if review.result.compared_with else "Earlier → later half"


def labels_in_words(review: Review, rows: np.ndarray) -> str:
    """The mean rating, or the commonest label."""
    labels = review.result.labels
    if labels is None or not len(codes := labels.codes[rows][labels.codes[rows] >= 0]):
        return ""
    if not np.isnan(labels.numbers).any():
        return f"mean {labels.numbers[codes].mean():.1f}"
    counts = np.bincount(codes)
    return f"{one_line(labels.values[counts.argmax()], 30)} ({percent(counts.max() / len(codes))})"


def theme_bar(review: Review, number: int | None) -> str:
    """One row of the ranked bar chart; None is for the texts that fit no theme."""
    themes, periods = review.themes, review.result.periods
    name, rows, colour, change = NO_THEME_NAME, themes.without, MUTED, ""
    if number is not None:
        theme, colour = themes.themes[number], series_colour(number)
        name, rows = theme.name, theme.rows
        change = change_in_words(change_of(review, theme), only_if_clear=not review.result.compared_with)
    longest = max(len(themes.without), *(len(theme.rows) for theme in themes.themes[:1]), 1)
    return (
        f'<div class="ta-theme"><span dir="auto" title="{escape(name)}">{escape(name)}</span><b>{len(rows):,}</b>'
        f'<span class="ta-share"><span style="width:{len(rows) / longest:.1%};background:{colour}"></span></span>'
        f"<span>{change}{sparkline(periods, rows, colour) if periods else ''}</span></div>"
    )


def theme_table(review: Review) -> pd.DataFrame:
    """Indexed by the theme's number. A column that would be empty is left out."""
    themes, labels = review.themes, review.result.labels
    table = pd.DataFrame(
        [
            {
                "Theme": theme.name,
                "Part of": theme.parent,
                "Texts": len(theme.rows),
                "Share": percent(len(theme.rows) / themes.total),
                change_heading(review): change_in_words(change_of(review, theme)),
                f"Column: {labels.name}" if labels else "Labels": labels_in_words(review, theme.rows),
                "Distance": round(theme.distance, 2),
                "Top words": ", ".join(list(theme.words)[:8]),
            }
            for theme in themes.themes
        ]
    )
    return table.loc[:, (table != "").any()]
