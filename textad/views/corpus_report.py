"""A review as one self-contained, printable HTML file."""

import re
from dataclasses import asdict
from html import escape, unescape

import numpy as np

from textad.anomaly.review.review import Review
from textad.app_files import ASSETS
from textad.notes import worded
from textad.text.personal import masked
from textad.version import __version__
from textad.views.corpus_findings import checks_html, finding_card
from textad.views.corpus_html import html_table, text_card
from textad.views.corpus_settings import rankings
from textad.views.corpus_summary import corpus_summary
from textad.views.corpus_themes import theme_table

MOST_TEXTS, UNFLAGGED_TEXTS = 500, 10
_PAGE_STYLE = """
body{font:15px/1.5 system-ui,sans-serif;color:#1d2530;max-width:52rem;margin:2rem auto;padding:0 1rem}
.ta-card,.ta-finding{border-top:1px solid #ddd;padding:.7rem 0;break-inside:avoid}
td,th{text-align:left;padding:.25rem 1rem .25rem 0;vertical-align:top}*{print-color-adjust:exact}
.ta-summary{break-after:page;margin-bottom:3rem}.ta-summary :is(h2,p,ul){margin:.6rem 0}
@media print{body{font-size:12px;margin:0 auto}}
"""


def _masked(html: str) -> str:
    """Texts are masked before they are cut or highlighted. This catches the rest: names, labels, stored titles."""
    return re.sub(r"(?<=>)[^<]+", lambda text: escape(masked(unescape(text[0]))), html)


def corpus_report(review: Review, run_id: str = "") -> str:
    result = review.result
    name = escape(result.corpus.name + f", compared with {result.compared_with}" * bool(result.compared_with))
    flagged, themes = review.order(review.flagged), theme_table(review)
    listed = (
        flagged[:MOST_TEXTS] if len(flagged) else review.order(np.isfinite(review.scores))[:UNFLAGGED_TEXTS]
    )
    marked = [row for row in review.order(review.marked_rows) if row not in listed][:MOST_TEXTS]
    settings = {
        "textad": __version__,
        "run": run_id or "not stored",
        "ranked by": rankings(review)[review.view.rank or review.method],
        "theme weights": ", ".join(f"{weight:g}" for weight in review.view.weights) or "all alike",
        "threshold": f"{review.threshold:.4f}",
        **asdict(result.model.settings),
        "contexts": len(result.model.themes),
        "ignore": ", ".join(result.model.settings.ignore) or "nothing",
        "time column": result.choice.time or "none",
        "label column": result.choice.label or "none",
        "partition column": result.choice.partition or "none",
        "masked": "e-mail addresses, telephone, card and account numbers, keys and home folders; not names",
    }
    sections = [
        corpus_summary(review),
        "<h2>Findings</h2>",
        *(
            [finding_card(review, finding) for finding in review.findings]
            or ["<p>These checks found nothing.</p>"]
        ),
        checks_html(result),
        *(f"<p>{escape(note)}</p>" for note in worded(result.notes, "page")),
        f"<h2>All themes</h2>{html_table(themes.columns, themes.to_numpy().tolist())}",
        "<h2>Flagged texts</h2>" if len(flagged) else "<h2>The most unusual texts</h2>",
        f"<p>The first {MOST_TEXTS}; the table export has all.</p>" * (len(flagged) > MOST_TEXTS),
        *(text_card(review, row, columns=review.view.report_columns, mask=True) for row in listed),
        "<h2>Other marked texts</h2>" * bool(marked),
        *(text_card(review, row, columns=review.view.report_columns, mask=True) for row in marked),
        f"<h2>Settings</h2>{html_table([], [[key.replace('_', ' '), value] for key, value in settings.items()])}",
    ]
    style = (ASSETS / "texts.css").read_text(encoding="utf-8") + _PAGE_STYLE
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f"<title>Corpus report: {name}</title><style>{style}</style></head>"
        f"<body>{_masked(''.join(sections))}</body></html>"
    )
