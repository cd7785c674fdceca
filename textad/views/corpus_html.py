"""Texts as escaped HTML, with their odd words marked or their attention highlighted."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from textad.anomaly.model import Model
from textad.anomaly.preparing.fields import parts_of
from textad.anomaly.preparing.labels import NO_LABEL
from textad.anomaly.review.analysed import AnalysedCorpus
from textad.anomaly.review.review import Review
from textad.anomaly.scored import Highlights, Scored
from textad.reading import cell_text, cells
from textad.surrogates import encodable
from textad.text.personal import blotted, masked, places_in, quoted
from textad.text.words import Span, word_spans, words
from textad.views.palette import series_colour, translucent
from textad.wording import one_line

LONGEST_SHOWN, MOST_COLUMNS, MOST_PARTS = 100_000, 30, 8
_ON_THE_PAGE = {"group": "of another kind"}


def _decorated(text: str, spans: Iterable[tuple[int, int, str]], first: int, last: int) -> str:
    """`text[first:last]` with each span in a <mark> that has the given attributes."""
    parts, at = ["…" if first else ""], first
    for start, end, attributes in spans:
        if at <= start and end <= last:
            parts += [escape(text[at:start]), f"<mark {attributes}>{escape(text[start:end])}</mark>"]
            at = end
    return f'<span class="ta-text" dir="auto">{"".join(parts)}{escape(text[at:last])}{"…" * (last < len(text))}</span>'


def marked_text(text: str, spans: Sequence[Span], limit: int = LONGEST_SHOWN) -> str:
    """A long text is shown from shortly before its first marked word."""
    first = max(spans[0][0] - 60, 0) if spans and spans[0][1] > limit else 0
    return _decorated(text, [(start, end, 'class="ta-odd"') for start, end in spans], first, first + limit)


def row_text(
    result: AnalysedCorpus, row: int, odd: Sequence[Span], limit: int = LONGEST_SHOWN, mask: bool = False
) -> str:
    """A row that was joined from several fields shows them apart, each with its name."""
    text, parts = result.corpus.texts[row], parts_of(result.corpus, row)
    if mask:
        text, parts = blotted(text), [(name, blotted(part)) for name, part in parts if len(parts) > 1]
    if len(parts) < 2:
        return marked_text(text, odd, limit) if text.strip() else "(empty)"
    shown, at = [], 0
    for name, part in parts[:MOST_PARTS]:
        at = max(text.find(part, at), at)
        spans = [(start - at, end - at, 'class="ta-odd"') for start, end in odd]
        # The end is where a text is cut off or loops.
        end = f"{escape(part[-limit // 4 :])}" if len(part) > limit else ""
        body = _decorated(part, spans, 0, limit - limit // 4 * bool(end)) + end if part.strip() else "(empty)"
        shown.append(f'<span dir="auto">{escape(one_line(name, 30))}</span><div>{body}</div>')
        at += len(part)
    more = f"<span></span><div>and {len(parts) - MOST_PARTS:,} more</div>" * (len(parts) > MOST_PARTS)
    return f'<div class="ta-fields">{"".join(shown)}{more}</div>'


def label_line(review: Review, row: int) -> str:
    """Where the text contradicts its label."""
    labels, likelier = review.result.labels, review.accepted.get(row) or review.result.likelier.get(row)
    if labels is None or likelier is None:
        return ""
    name, given, likelier = (
        escape(one_line(text, 60)) for text in (labels.name, labels.values[labels.codes[row]], likelier)
    )
    verb = "you accepted" if row in review.accepted else "likelier:"
    return f'<div class="ta-label" dir="auto">{name}: <b>{given}</b> → {verb} <b>{likelier}</b></div>'


def personal_spans(result: AnalysedCorpus, row: int) -> list[Span]:
    return [(start, end) for start, end, _ in places_in(result.corpus.texts[row][:LONGEST_SHOWN])]


def twin_line(result: AnalysedCorpus, row: int, limit: int, mask: bool = False) -> str:
    """Where the row is a leak: its twin, with the words marked that the row lacks."""
    if (twin := result.twins.get(row)) is None or (partitions := result.partitions) is None:
        return ""
    texts, labels = result.corpus.texts, result.labels
    own, text = set(words(texts[row])), texts[twin][:LONGEST_SHOWN]
    other = [span for span, word in zip(word_spans(text), words(text), strict=True) if word not in own]
    line = f"Twin in {one_line(partitions.values[partitions.codes[twin]], 30)}, row {twin + 1:,}"
    if labels and labels.codes[row] != labels.codes[twin] and NO_LABEL not in labels.codes[[row, twin]]:
        mine, theirs = (one_line(labels.values[labels.codes[at]], 60) for at in (row, twin))
        line += f". Its {one_line(labels.name, 60)} is “{theirs}”, not “{mine}”"
    body = row_text(result, twin, other, limit, mask)
    return f'<div class="ta-label" dir="auto">{escape(line)}:</div><div class="ta-near">{body}</div>'


def attention_text(text: str, highlights: Highlights, context: int) -> str:
    weights = highlights.attention[:, context].astype(np.float32)
    strongest, spans = weights.max(initial=1e-9), []
    for (start, end), weight in zip(highlights.spans.tolist(), weights, strict=True):
        strength = float(weight / strongest) ** 0.5
        if strength > 0.05:
            style = f"background:{translucent(series_colour(context), 0.6 * strength)}"
            bold = ";font-weight:600" if strength > 0.7 else ""
            spans.append(
                (start, end, f'class="ta-attention" style="{style}{bold}" title="attention {weight:.0%}"')
            )
    return _decorated(text, spans, 0, LONGEST_SHOWN)


def nearest_html(model: Model, scored: Scored, row: int, count: int, limit: int, mask: bool = False) -> str:
    """Empty where the normal texts aren't at hand."""
    if scored.nearest[row, 0] < 0:
        return '<div class="ta-near">No normal text resembles it.</div>'
    excerpts = [model.excerpts[at] for at in scored.nearest[row, :count] if at >= 0 and model.excerpts]
    return "".join(
        f'<div class="ta-near" dir="auto">{escape((quoted if mask else one_line)(text, limit))}</div>'
        for text in excerpts
    )


def html_table(head: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in head)]
    lines += ["".join(f'<td dir="auto">{escape(str(cell))}</td>' for cell in row) for row in rows]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def chip_row(labels: Iterable[tuple[str, str]]) -> str:
    """From pairs of a style and a text."""
    spans = "".join(f'<span class="ta-chip {style}">{escape(text)}</span>' for style, text in labels)
    return f'<div class="ta-chips">{spans}</div>'


def other_cells(result: AnalysedCorpus, row: int, positions: Sequence[int], mask: bool = False) -> str:
    """What some of the table's other columns say of a row."""
    columns = [(at, result.other_columns[at]) for at in positions[:MOST_COLUMNS]]
    filled = (
        (name, masked(cell_text(cell), name) if mask else cell_text(cell))
        for at, name in columns
        for cell in cells(result.corpus.table.iloc[row : row + 1, at])
    )
    items = "".join(
        f"<span>{escape(encodable(one_line(name, 60)))}: {escape(encodable(one_line(value, 200)))}</span>"
        for name, value in filled
        if value.strip()
    )
    return items and f'<div class="ta-cells" dir="auto">{items}</div>'


def chips(review: Review, row: int) -> str:
    scored = review.result.scored
    labels = [("", f"Row {row + 1:,}")]
    if scored.has_score[row]:
        flagged = bool(review.flagged[row])
        labels.append(("flagged" * flagged, f"{'⚑ ' * flagged}score {review.scores[row]:z.2f}"))
    if label := review.label(row):
        labels.append(("", _ON_THE_PAGE.get(label, label)))
    if scored.copies[row] > 1:
        labels.append(("", f"{scored.copies[row]:,} {review.result.duplicates_called[row]}"))
    if (theme := review.themes.of_row[row]) >= 0 and not review.flagged[row]:
        labels.append(("", f"theme: {review.themes.themes[theme].name}"))
    if row in review.marks:
        labels.append(("marked", f"marked: {review.marks[row]}"))
    return chip_row(labels)


def text_card(
    review: Review, row: int, explained: bool = True, columns: Sequence[int] = (), mask: bool = False
) -> str:
    result = review.result
    explained = explained and result.scored.has_score[row]
    odd = result.scored.highlights(row).odd_spans if explained else []
    if review.finding and review.finding.kind == "personal":
        odd, explained = personal_spans(result, row), False
    body = row_text(result, row, odd, 320, mask) + label_line(review, row) + twin_line(result, row, 320, mask)
    nearest = (
        nearest_html(result.model, result.scored, row, 1, 140, mask)
        if explained and row not in result.twins
        else ""
    )
    if nearest and result.scored.nearest[row, 0] >= 0:
        nearest = f'<div class="ta-why"><span>Nearest normal text</span>{nearest}</div>'
    others = other_cells(result, row, columns, mask)
    return f'<div class="ta-card">{chips(review, row)}<div class="ta-excerpt">{body}</div>{nearest}{others}</div>'
