"""A view in words: whatever differs from the default, and how to clear it."""

from textad.anomaly.review.review import Review
from textad.anomaly.review.validate_view import methods_of
from textad.anomaly.review.view import cleared
from textad.view import Difference
from textad.views.corpus_themes import NO_THEME_NAME
from textad.wording import day_in_words, one_line

_METHODS = {
    "auto": "Best guess",
    "neighbours": "Distance to the nearest texts",
    "cvdd": "Distance to all themes",
    "ocsvm": "One-class SVM",
}


def rankings(review: Review) -> dict[str, str]:
    return {method: _METHODS[method] for method in methods_of(review.result)} | {
        str(number): f"Distance to theme {name}" for number, name in enumerate(review.context_names)
    }


def ranking_differences(review: Review) -> list[Difference]:
    view, found = review.view, []
    if view.rank:
        found.append(Difference(f"Ranked by: {rankings(review)[view.rank]}", cleared("rank")))
    if view.weights:
        moved = zip(review.context_names, view.weights, strict=True)
        weights = one_line("; ".join(f"{name} × {weight:g}" for name, weight in moved if weight != 1), 120)
        found.append(Difference(f"Theme weights: {weights}", cleared("weights")))
    if view.threshold is not None:
        text = f"Threshold {view.threshold:zg} (default {review.default_threshold:z.3g})"
        found.append(Difference(text, cleared("threshold")))
    if view.rate is not None:
        found.append(Difference(f"False-alarm rate {100 * view.rate:g}%", cleared("rate")))
    return found


def _column_differences(review: Review) -> list[Difference]:
    view, result = review.view, review.result
    conditions = {
        at: " or ".join(result.column(at).values[code] or "(empty)" for code in codes)
        for at, codes in view.values
    }
    conditions |= {at: f"{low:g} to {high:g}" for at, (low, high) in view.ranges}
    conditions |= {at: f"contains “{query}”" for at, query in view.contains}
    return [
        Difference(
            f"{one_line(result.other_columns[at], 40)}: {one_line(condition, 60)}",
            {"columns": tuple(other for other in view.columns if other != at)},
        )
        for at, condition in conditions.items()
    ]


def filter_differences(review: Review) -> list[Difference]:
    view, found = review.view, []
    if review.finding:
        found.append(Difference(f"Finding: {review.finding.title}", cleared("finding")))
    found += [
        Difference(f"Tagged: {tag.name}", cleared("tagged"))
        for tag in review.tags
        if tag.number == view.tagged
    ]
    if view.search.strip():
        found.append(Difference(f"Search: “{one_line(view.search, 60)}”", cleared("search")))
    if review.theme is not None:
        names = [*(f"Theme: {theme.name}" for theme in review.themes.themes), NO_THEME_NAME]
        found.append(Difference(names[review.theme], cleared("theme")))
    if view.dates:
        found.append(Difference(" to ".join(map(day_in_words, dict.fromkeys(view.dates))), cleared("dates")))
    if view.only_flagged:
        found.append(Difference("Only flagged", cleared("only_flagged")))
    if view.mark:
        found.append(Difference(f"Mark: {view.mark}", cleared("mark")))
    if review.selected is not None:
        found.append(
            Difference(f"{review.selected.sum():,} selected on the map", cleared("outlines", "picked"))
        )
    return found + _column_differences(review)


def differences(review: Review) -> list[Difference]:
    view = review.view
    ordering = [Difference("Most normal first", cleared("normal_first"))] * view.normal_first
    ordering += [Difference(f"{view.theme_count} themes", cleared("theme_count"))] * bool(view.theme_count)
    return [*ranking_differences(review), *filter_differences(review), *ordering]
