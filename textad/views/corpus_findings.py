"""Findings as escaped HTML, for the page and the report alike."""

from html import escape

from textad.anomaly.findings.finding import LIKELY, Finding
from textad.anomaly.review.analysed import AnalysedCorpus
from textad.anomaly.review.review import Review
from textad.views.corpus_html import chip_row, marked_text

EXAMPLES, EXAMPLE_CHARACTERS = 3, 200


def finding_card(review: Review, finding: Finding) -> str:
    result = review.result
    labels = [("flagged", f"⚑ {finding.band}") if finding.band == LIKELY else ("", finding.band)]
    if marked := int(review.marked_rows[finding.rows].sum()):
        labels.append(("marked", f"{marked:,} marked"))
    examples = "".join(
        f'<div class="ta-example"><span>Row {row + 1:,}</span><div>'
        f"{marked_text(result.scored, row, text, EXAMPLE_CHARACTERS, False) if text.strip() else '(empty)'}</div></div>"
        for row in review.once_each(finding.rows)[:EXAMPLES].tolist()
        for text in [result.corpus.texts[row]]
    )
    return (
        f'<div class="ta-finding"><div class="ta-heading"><h3 dir="auto">{escape(finding.title)}</h3>'
        f'{chip_row(labels)}</div><div class="ta-reason">{escape(finding.why)}</div>{examples}</div>'
    )


def checks_html(result: AnalysedCorpus) -> str:
    return "<p>Checked: subjects.</p>"
