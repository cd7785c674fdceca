"""What sets a group apart, in words."""

import numpy as np

from textad.anomaly.findings.characters import LEAST_SPREADS, MEASURES, Measure
from textad.anomaly.findings.groups.evidence import CAMPAIGN, EVERYTHING, SERIES, SOURCE, SUBJECT, WORDING
from textad.anomaly.findings.inputs import Sample
from textad.anomaly.findings.telling_words import telling_words
from textad.wording import joined

TELLING_SPREADS = 1.0
TELLING_SHARE = 0.15  # of the members, that must have one of the telling words
_GROUNDS = {
    SUBJECT: "Their subject is far from that of the other texts.",
    WORDING: "They vary in subject, but share a way of writing that the other texts don't have.",
    EVERYTHING: "They differ from the other texts both in what they say and in how it is typed.",
    SOURCE: "They are sharply set off in subject, spelling and punctuation, as if from another source.",
    CAMPAIGN: "They are much alike, and unlike the other texts both in what they say and in how it is typed.",
    SERIES: "They are much alike, and their subject is far from that of the other texts.",
}
_WEAK = (
    "They resemble each other more than they do the other texts, but may well be an ordinary part of them."
)


def _telling_forms(sample: Sample, members: np.ndarray) -> list[tuple[str, Measure, float, float]]:
    """With the members' typical value, and the rest's."""
    scaled, form = sample.traits.scaled_form, sample.traits.form
    apart = np.median(scaled[members], axis=0) - np.median(scaled[~members], axis=0)
    apart /= np.maximum(scaled[~members].std(axis=0), LEAST_SPREADS)
    inside, outside = np.median(form[members], axis=0), np.median(form[~members], axis=0)
    return [
        (MEASURES[at].more if apart[at] > 0 else MEASURES[at].less, MEASURES[at], inside[at], outside[at])
        for at in np.argsort(-abs(apart), kind="stable")[:2]
        if abs(apart[at]) >= TELLING_SPREADS
    ]


def _share(share: float) -> str:
    return "none" if not share else "under 1%" if share < 0.01 else f"{share:.0%}"


def described(sample: Sample, members: np.ndarray, ground: str, is_strong: bool) -> tuple[str, str] | None:
    """What follows "20 texts" in the title, and why they are listed. None for a weak group with nothing to show."""
    words, forms = (
        telling_words(sample.texts, sample.counts, members, sample.word_filter),
        _telling_forms(sample, members),
    )
    words = words if any(inside >= TELLING_SHARE for _, inside, _ in words) else []
    quoted, phrases = [f"“{word}”" for word, _, _ in words], [phrase for phrase, *_ in forms]
    if not (is_strong or words or len(forms) > 1):
        return None
    if words and ground in (SUBJECT, SOURCE, SERIES):
        title = f"about {joined(quoted)}"
    elif words:
        title = f"with {joined([*phrases[:1], 'words like ' + ', '.join(quoted)])}"
    elif ground == SUBJECT:
        title = "on other subjects than the rest"
    else:
        title = f"with {joined(phrases)}" if phrases else "written differently from the rest"
    why = [_GROUNDS[ground] if is_strong else _WEAK]
    why += [
        f"“{word}” is in {_share(inside)} of them and {_share(outside)} of the rest."
        for word, inside, outside in sorted(words, key=lambda word: -word[1])[:1]
    ]
    if typical := [
        f"{one.worded(inside)} (the rest: {one.shown.split()[0].format(outside)})"
        for _, one, inside, outside in forms
    ]:
        why.append(f"A typical one has {joined(typical)}.")
    return title, " ".join(why)
