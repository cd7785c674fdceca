"""Findings as escaped HTML, for the page and the report alike."""

from html import escape

from textad.anomaly.findings.finding import LIKELY, Finding
from textad.anomaly.review.analysed import AnalysedCorpus
from textad.anomaly.review.review import Review
from textad.views.corpus_html import chip_row, label_line, personal_spans, row_text, twin_line
from textad.views.corpus_times import share_over_time
from textad.wording import one_line

EXAMPLES, EXAMPLE_CHARACTERS = 3, 200


def _examples(review: Review, finding: Finding) -> list[int]:
    """The strongest text, and two more from the first half, of which the title is true."""
    rows = review.once_each(finding.rows)
    return rows[:: max(len(rows) // (2 * EXAMPLES), 1)][:EXAMPLES].tolist()


def _chips(review: Review, finding: Finding) -> str:
    labels = [("flagged", f"⚑ {finding.band}") if finding.band == LIKELY else ("", finding.band)]
    if marked := int(review.marked_rows[finding.rows].sum()):
        labels.append(("marked", f"{marked:,} marked"))
    return chip_row(labels)


def finding_line(review: Review, finding: Finding) -> str:
    """With its strongest text."""
    example = escape(one_line(review.result.corpus.texts[finding.rows[0]], EXAMPLE_CHARACTERS)) or "(empty)"
    return (
        f'<div class="ta-finding ta-line"><h3 dir="auto">{escape(finding.title)}</h3>{_chips(review, finding)}'
        f'<div dir="auto">{example}</div></div>'
    )


def _example(review: Review, finding: Finding, row: int) -> str:
    result = review.result
    spans = personal_spans(result, row) if finding.kind == "personal" else []
    body = row_text(result, row, spans, EXAMPLE_CHARACTERS, mask=True)
    body += label_line(review, row) * ("likelier" in finding.by_row)
    body += twin_line(result, row, EXAMPLE_CHARACTERS, mask=True) * ("twin" in finding.by_row)
    return f'<div class="ta-example"><span>Row {row + 1:,}</span><div>{body}</div></div>'


def finding_card(review: Review, finding: Finding, with_examples: bool = True) -> str:
    """The examples are for the report, and so masked."""
    result = review.result
    examples = "".join(_example(review, finding, row) for row in _examples(review, finding) * with_examples)
    trend = (
        share_over_time(result.periods, finding.rows) if result.periods and "since" in finding.details else ""
    )
    return (
        f'<div class="ta-finding"><div class="ta-heading"><h3 dir="auto">{escape(finding.title)}</h3>'
        f'{_chips(review, finding)}</div><div class="ta-reason">{escape(finding.why)}</div>{trend}{examples}</div>'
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
