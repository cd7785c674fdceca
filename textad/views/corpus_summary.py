"""The first page of the report: what a reader who wasn't there needs to know."""

from collections import Counter
from html import escape

from textad.anomaly.findings.finding import LIKELY
from textad.anomaly.notes import CouldNotCheck, EncoderFallback, Mixture
from textad.anomaly.review.review import Review
from textad.anomaly.review.tags import REAL_PROBLEM
from textad.text.personal import quoted
from textad.views.corpus_html import html_table
from textad.views.corpus_themes import change_of, theme_table
from textad.views.tag_tables import tag_counts
from textad.wording import counted, day_in_words, joined

MAIN_THEMES, CHANGED_THEMES, MAIN_FINDINGS = 8, 2, 4
MISLEADING_WITHOUT = (EncoderFallback, Mixture, CouldNotCheck)  # notes on what could pass for an all-clear


def _analysed(review: Review) -> str:
    result = review.result
    sentences = [f"{counted(int(result.analysed.sum()), 'text')} of {result.corpus.name} were analysed"]
    if result.dates:
        sentences[0] += f", dated {' to '.join(map(day_in_words, dict.fromkeys(result.dates.extent)))}"
    sentences += [f"They were compared with {result.compared_with}"] * bool(result.compared_with)
    sentences += [f"Set aside: {aside.title}" for aside in result.set_aside]
    return f"<p>{escape('. '.join(sentences))}.</p>"


def _themes(review: Review) -> str:
    themes = review.themes
    if not themes.themes:
        return ""
    changes = {at: change_of(review, theme) for at, theme in enumerate(themes.themes) if at >= MAIN_THEMES}
    moved = {at: abs(one.after - one.before) for at, one in changes.items() if one and one.is_clear}
    shown = [
        *range(min(MAIN_THEMES, len(themes.themes))),
        *sorted(moved, key=lambda at: -moved[at])[:CHANGED_THEMES],
    ]
    table = theme_table(review).loc[shown].drop(columns=["Part of", "Distance", "Top words"], errors="ignore")
    others = themes.total - len(themes.without) - int(table["Texts"].sum())
    rest = [
        f"{counted(others, 'text')} in {counted(len(themes.themes) - len(shown), 'smaller theme')}"
    ] * bool(others)
    rest += [f"{counted(len(themes.without), 'text')} in no theme"] * bool(len(themes.without))
    remainder = f"<p>Not shown: {joined(rest)}.</p>" * bool(rest)
    return f"<h2>Main themes</h2>{html_table(table.columns, table.to_numpy().tolist())}{remainder}"


def _findings(review: Review) -> str:
    likely = [finding for finding in review.findings if finding.band == LIKELY]
    shown, texts = likely[:MAIN_FINDINGS] or review.findings[:2], review.result.corpus.texts
    items = "".join(
        f'<li><b dir="auto">{escape(one.title)}</b>{" (worth a look)" * (one.band != LIKELY)}'
        f'<div class="ta-near" dir="auto">{escape(quoted(texts[one.rows[0]], 160)) or "(empty)"}</div></li>'
        for one in shown
    )
    more = len(review.findings) - len(shown)
    after = f"{counted(more, 'more finding')} in the detail. " * bool(
        more
    ) + "These checks found nothing. " * (not shown)
    return f"<h2>What stands out</h2><ul>{items}</ul><p>{after}No check finds a text that is merely false or rude.</p>"


def _review(review: Review) -> str:
    done = [
        f"{counted(count, 'text')} marked as {mark}"
        for mark, count in Counter(review.marks.values()).most_common()
    ]
    done += [
        f"{counted(count, 'label')} corrected" for count in [sum(map(len, review.labels.values()))] if count
    ]
    for _, (name, yes, guessed, _) in tag_counts(review).iterrows():
        is_told = guessed or (yes and name != review.tags[REAL_PROBLEM].name)
        done += [f"“{name}”: {yes:,} marked" + f" and {guessed:,} guessed" * bool(guessed)] * bool(is_told)
    unread = int((review.flagged & ~review.marked_rows).sum())
    said = f"{'; '.join(done)}." if done else "No text has been marked yet."
    said += f" Flagged and not yet marked: {unread:,}." * bool(unread)
    return f"<h2>The review so far</h2><p>{escape(said)}</p>"


def corpus_summary(review: Review) -> str:
    notes = (note.worded("page") for note in review.result.notes if isinstance(note, MISLEADING_WITHOUT))
    parts = [
        _analysed(review),
        _themes(review),
        _findings(review),
        *(f"<p>{escape(note)}</p>" for note in notes),
    ]
    return f'<section class="ta-summary"><h1>{escape(review.answer)}</h1>{"".join(parts)}{_review(review)}</section>'
