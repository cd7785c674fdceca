"""A printable report in one HTML file, with no scripts and nothing to fetch."""

from collections.abc import Iterable, Sequence
from html import escape

from textad.breach.analysis import Analysis
from textad.breach.evidence import border_evidence
from textad.breach.overlaps.pairs import Share
from textad.breach.verdict import CAVEATS, Verdict
from textad.encoders.base import CORPUS_ENCODER
from textad.evaluation.windows import window_scores
from textad.notes import worded
from textad.views.document_html import document_html
from textad.views.document_svg import breach_svg
from textad.views.overlaps import shares_html

_MOST_EXPLAINED = 50
_QUOTED_CHARACTERS = 200
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 48em; margin: 2em auto;
  padding: 0 1em; overflow-wrap: anywhere; print-color-adjust: exact; -webkit-print-color-adjust: exact }
h1 { margin: 0.1em 0 0.4em } h2, h3 { break-after: avoid } figure, section { margin: 0; break-inside: avoid }
figcaption, .quiet { color: #555 } table { border-collapse: collapse }
th, td { text-align: left; padding: 0.15em 1.5em 0.15em 0; border-bottom: 1px solid #ddd }
td:first-child { white-space: nowrap }
"""


def false_alarm_text(verdict: Verdict) -> str:
    rate = verdict.false_alarm_rate
    if rate is None:
        return "The false-alarm rate has not been measured for a document or encoder like this one."
    share = "fewer than 1" if rate < 0.01 else f"about {rate * 100:.0f}"
    return f"At this threshold, {share} in 100 test documents by a single writer were marked."


def _rows(rows: Iterable[Iterable[object]], cell: str = "td") -> str:
    return "".join(
        "<tr>" + "".join(f"<{cell}>{escape(str(value))}</{cell}>" for value in row) + "</tr>" for row in rows
    )


def _offsets(borders: Sequence[int]) -> str:
    return ", ".join(map(str, borders)) or "none"


def _chart(analysis: Analysis, verdict: Verdict, true_borders: Sequence[int]) -> str:
    if analysis.scores.too_short:
        return ""
    dotted = " The true borders are dotted." if true_borders else ""
    return (
        f"<figure>{breach_svg(analysis, verdict, true_borders)}<figcaption>Above: every sentence against every other, "
        "darker where they are alike, grey where left out, with the borders as lines."
        f"{dotted} Below: each sentence's score, the threshold (dashed) and the flagged sentences (dots)."
        "</figcaption></figure>"
    )


def _either_side(analysis: Analysis, sentence: int) -> str:
    """The words that lead up to a border, and those that follow it."""
    before, after = (" ".join(analysis.sentence(index).split()) for index in (sentence - 1, sentence))
    before = "…" * (len(before) > _QUOTED_CHARACTERS) + before[-_QUOTED_CHARACTERS:]
    after = after[:_QUOTED_CHARACTERS] + "…" * (len(after) > _QUOTED_CHARACTERS)
    return (
        f'<p class="quiet">Before: “<bdi>{escape(before)}</bdi>”<br>After: “<bdi>{escape(after)}</bdi>”</p>'
    )


def _truth(analysis: Analysis, verdict: Verdict, true_borders: Sequence[int] | None) -> str:
    if true_borders is None:
        return ""
    scores = window_scores(analysis.document.text, true_borders, verdict.borders).titled()
    return (
        "<section><h2>Against the truth file</h2>"
        f"<p>True borders (character offsets): {_offsets(true_borders)}.</p>"
        f"<table>{_rows([scores], 'th')}{_rows([[f'{score:.2f}' for score in scores.values()]])}</table>"
        '<p class="quiet">Lower is better for WindowDiff, and higher for the others.</p></section>'
    )


def _evidence(analysis: Analysis, verdict: Verdict) -> str:
    parts = ["<h2>Evidence</h2>"] if verdict.borders else []
    for index, sentence in enumerate(verdict.border_sentences[:_MOST_EXPLAINED]):
        evidence = border_evidence(analysis, verdict, index)
        parts.append(
            f"<section><h3>Border {index + 1}, at sentence {sentence + 1:,}</h3>"
            f"{_either_side(analysis, sentence)}"
            f"<p>{escape(evidence.summary)}</p>"
            f"<table>{_rows([('Measure', 'Before', 'After')], 'th')}{_rows(evidence.rows)}</table></section>"
        )
    if len(verdict.borders) > _MOST_EXPLAINED:
        parts.append(f"<p>Only the first {_MOST_EXPLAINED} of {len(verdict.borders):,} are explained.</p>")
    return "".join(parts)


def _settings(analysis: Analysis, verdict: Verdict) -> str:
    lens, used = analysis.lens, analysis.made_with
    encoder = "none: shared words" if used.encoder == CORPUS_ENCODER else used.encoder or "none"
    rows = [
        ("File", analysis.document.name),
        ("SHA-256", analysis.document.sha256),
        ("Lens", f"{lens.label} ({lens.name}). {lens.caption}"),
        ("Style model", ", ".join(used.style_models) or "none"),
        ("Encoder of subjects", encoder),
        ("Threshold", f"{verdict.threshold:zg} (default {analysis.default_threshold:zg})"),
        ("Quotations, headings, references", "left out" if analysis.settings.skipping else "compared"),
        ("Borders (character offsets)", _offsets(verdict.borders)),
        ("textad version", analysis.version),
    ]
    return f"<table>{_rows(rows)}</table>"


def document_report(
    analysis: Analysis,
    verdict: Verdict,
    true_borders: Sequence[int] | None = None,
    shares: Sequence[Share] | None = None,
) -> str:
    """`true_borders` are drawn and scored against; an empty list says that there is one writer.

    `shares` is None where there was nothing to compare the document with.
    """
    shared = "" if shares is None else shares_html(analysis.document.text, shares, verdict)
    truth = true_borders or ()
    name = escape(analysis.document.name)
    measured = () if analysis.scores.too_short else (false_alarm_text(verdict),)
    cautions = (*measured, *CAVEATS, *worded([*analysis.document.notes, *analysis.notes], "page"))
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Style report: {name}</title><style>{_STYLE}</style></head><body>"
        f'<div class="quiet">{name}</div><h1>{escape(verdict.answer)}</h1>'
        f"<ul>{''.join(f'<li>{escape(caution)}</li>' for caution in dict.fromkeys(cautions))}</ul>"
        f"{_chart(analysis, verdict, truth)}{_truth(analysis, verdict, true_borders)}"
        f"{_evidence(analysis, verdict)}{shared}"
        f"<h2>The document</h2>{document_html(analysis, verdict, true_borders=truth)}"
        f"<h2>Settings</h2>{_settings(analysis, verdict)}</body></html>"
    )
