"""Fitting a view to a corpus. A URL may be old, edited, or meant for another run."""

from dataclasses import replace
from datetime import date

from textad.anomaly.review.analysed import AnalysedCorpus
from textad.anomaly.review.review import Review
from textad.anomaly.review.view import (
    ALL_THEMES,
    HEAVIEST_THEME,
    MOST_LISTED_THEMES,
    NO_THEME_TEXTS,
    ODD_WORDS,
    RATES,
    CorpusView,
)
from textad.anomaly.settings import METHODS


def methods_of(result: AnalysedCorpus) -> list[str]:
    return [method for method in METHODS if method != "ocsvm" or result.model.boundary is not None]


def _ranking(view: CorpusView, result: AnalysedCorpus) -> CorpusView:
    model = result.model
    rankings = [*methods_of(result), *map(str, range(len(model.themes)))]
    rank = view.rank if view.rank in rankings else model.settings.method
    weighted = (
        rank == "cvdd"
        and len(view.weights) == len(model.themes)
        and all(0 <= weight <= HEAVIEST_THEME for weight in view.weights)
        and set(view.weights) != {1}
    )
    return replace(
        view,
        rank="" if rank == model.settings.method else rank,
        weights=view.weights if weighted else (),
        threshold=None if model.known_normal else view.threshold,
        rate=view.rate if model.known_normal and view.rate in RATES else None,
    )


def _column_filters(view: CorpusView, result: AnalysedCorpus) -> CorpusView:
    columns = {at: result.column(at) for at in view.columns if at in result.other_columns}
    return replace(
        view,
        columns=tuple(columns),
        values=tuple(
            (at, codes)
            for at, codes in dict(view.values).items()
            if at in columns and codes and all(0 <= code < len(columns[at].values) for code in codes)
        ),
        ranges=tuple(
            (at, (low, high))
            for at, (low, high) in dict(view.ranges).items()
            if at in columns and (extent := columns[at].extent) not in (None, (low, high)) and low <= high
            if extent and min(extent) <= low and high <= max(extent)
        ),
        contains=tuple((at, query) for at, query in view.contains if at in columns and query),
    )


def _dates(view: CorpusView, result: AnalysedCorpus) -> tuple[date, date] | None:
    if not view.dates or not result.dates or view.dates == (extent := result.dates.extent):
        return None
    return view.dates if extent[0] <= view.dates[0] <= view.dates[1] <= extent[1] else None


def settled(view: CorpusView, result: AnalysedCorpus) -> CorpusView:
    themes, rows = range(len(result.model.themes)), range(len(result.scored))
    view = _column_filters(_ranking(view, result), result)
    return replace(
        view,
        finding=view.finding if Review(result, view).finding else "",
        dates=_dates(view, result),
        report_columns=tuple(at for at in dict.fromkeys(view.report_columns) if at in result.other_columns),
        theme=view.theme if view.theme in rows or view.theme == NO_THEME_TEXTS else ALL_THEMES,
        theme_count=view.theme_count if view.theme_count in range(1, MOST_LISTED_THEMES + 1) else None,
        open_theme=view.open_theme if view.open_theme is not None and view.open_theme in rows else None,
        highlight=view.highlight if view.highlight in themes else ODD_WORDS,
        picked=tuple(row for row in view.picked if row in rows),
        row=view.row if view.row is not None and view.row in rows else None,
        colour=view.colour
        if isinstance(view.colour, str) or view.colour in result.other_columns
        else "theme",
    )
