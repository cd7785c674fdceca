"""Findings as escaped HTML, for the page and the report alike."""

from html import escape

from textad.anomaly.findings.finding import LIKELY, Finding
from textad.anomaly.review.analysed import AnalysedCorpus
from textad.anomaly.review.review import Review
from textad.views.corpus_html import chip_row, label_line, row_text
from textad.views.corpus_times import finding_over_time

EXAMPLES, EXAMPLE_CHARACTERS = 3, 200


def _examples(review: Review, finding: Finding) -> list[int]:
    """The strongest text, and two from further down, so that the finding's weaker end shows too."""
    rows = review.once_each(finding.rows)
    return rows[:: max(len(rows) // EXAMPLES, 1)][:EXAMPLES].tolist()


def finding_card(review: Review, finding: Finding) -> str:
    result = review.result
    labels = [("flagged", f"⚑ {finding.band}") if finding.band == LIKELY else ("", finding.band)]
    if marked := int(review.marked_rows[finding.rows].sum()):
        labels.append(("marked", f"{marked:,} marked"))
    examples = "".join(
        f'<div class="ta-example"><span>Row {row + 1:,}</span><div>{row_text(result, row, (), EXAMPLE_CHARACTERS)}'
        f"{label_line(review, row) if 'likelier' in finding.details else ''}</div></div>"
        for row in _examples(review, finding)
    )
    trend = finding_over_time(result.dates, finding) if result.dates and "since" in finding.details else ""
    return (
        f'<div class="ta-finding"><div class="ta-heading"><h3 dir="auto">{escape(finding.title)}</h3>'
        f'{chip_row(labels)}</div><div class="ta-reason">{escape(finding.why)}</div>{trend}{examples}</div>'
    )


def checks_html(result: AnalysedCorpus) -> str:
    rows = "".join(
        f"<tr><th>{escape(finder.label)}</th><td>{escape(finder.checks)}</td><td>{escape(finder.misses)}</td></tr>"
        for finder in result.checks
    )
    return (
        '<table class="ta-checks"><tr><th>What was checked</th><th>It looks for</th><th>It can\'t see</th></tr>'
        f"{rows}</table>"
    )
