"""A printable report in one HTML file, with no scripts and nothing to fetch."""

from collections.abc import Iterable, Sequence
from html import escape

from textad.breach.analysis import Analysis
from textad.breach.evidence import comparisons, evidence_for
from textad.breach.left_out import amount_lines, warning_lines
from textad.breach.overlaps.results import Sharing
from textad.breach.rates import candidate_text, negative_lines, rate_lines
from textad.breach.verdict import CAVEATS, Verdict
from textad.encoders.base import CORPUS_ENCODER
from textad.evaluation.windows import window_scores
from textad.notes import worded
from textad.views.document_figure import breach_figure
from textad.views.document_html import document_html
from textad.views.overlaps import shares_html
from textad.wording import one_line

_MOST_EXPLAINED = 50
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 48em; margin: 2em auto;
  padding: 0 1em; overflow-wrap: anywhere; print-color-adjust: exact; -webkit-print-color-adjust: exact }
h1 { margin: 0.1em 0 0.4em } h2, h3 { break-after: avoid } figure, section { margin: 0; break-inside: avoid }
figcaption, .quiet { color: #555 } table { border-collapse: collapse }
th, td { text-align: left; padding: 0.15em 1.5em 0.15em 0; border-bottom: 1px solid #ddd }
td:first-child { white-space: nowrap }
"""


def _rows(rows: Iterable[Iterable[object]], cell: str = "td") -> str:
    return "".join(
        "<tr>" + "".join(f"<{cell}>{escape(str(value))}</{cell}>" for value in row) + "</tr>" for row in rows
    )


def _offsets(borders: Sequence[int]) -> str:
    return ", ".join(map(str, borders)) or "none"


def _list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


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
    compared = comparisons(analysis, verdict)
    parts = ["<h2>Evidence</h2>"] if compared else []
    for comparison in compared[:_MOST_EXPLAINED]:
        evidence = evidence_for(analysis, comparison)
        opening = escape(one_line(analysis.sentence(comparison.first), 120))
        caution = f"<p>{escape(candidate_text(analysis, verdict))}</p>" if verdict.candidate else ""
        parts.append(
            f'<section><h3>{escape(comparison.title)}</h3><p class="quiet">'
            f"It begins: “<bdi>{opening}</bdi>”</p>{caution}{_list(evidence.statements)}"
            f"<table>{_rows([evidence.columns], 'th')}{_rows(evidence.rows)}</table></section>"
        )
    if len(compared) > _MOST_EXPLAINED:
        parts.append(f"<p>Only the first {_MOST_EXPLAINED} of {len(compared):,} are explained.</p>")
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
    shares: Sharing | None = None,
) -> str:
    """`true_borders` are drawn and scored against; an empty list says that there is one writer.

    `shares` is None where there was nothing to compare the document with.
    """
    shared = "" if shares is None else shares_html(analysis.document.text, shares, verdict)
    truth = true_borders or ()
    name = escape(analysis.document.name)
    measured = () if analysis.scores.too_short else rate_lines(verdict)
    figure = "" if analysis.scores.too_short else breach_figure(analysis, verdict, true_borders=truth)
    warnings = (*warning_lines(analysis, verdict), *negative_lines(analysis, verdict))
    negative = "".join(f"<p><b>{escape(line)}</b></p>" for line in warnings)
    notes = worded([*analysis.document.notes, *analysis.notes], "page")
    cautions = (*amount_lines(analysis), *measured, *CAVEATS, *notes)
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Style report: {name}</title><style>{_STYLE}</style></head><body>"
        f'<div class="quiet">{name}</div><h1>{escape(verdict.answer)}</h1>'
        f"{negative}{_list(dict.fromkeys(cautions))}"
        f"{figure}{_truth(analysis, verdict, true_borders)}"
        f"{_evidence(analysis, verdict)}{shared}"
        f"<h2>The document</h2>{document_html(analysis, verdict, true_borders=truth)}"
        f"<h2>Settings</h2>{_settings(analysis, verdict)}</body></html>"
    )
