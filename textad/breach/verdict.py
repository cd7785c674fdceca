"""From an analysis and a threshold to borders and a plain answer. Cheap enough to follow a slider."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from textad.breach.analysis import Analysis
from textad.breach.grouping import passage_groups
from textad.breach.lenses.base import Marks
from textad.errors import InputError

CAVEATS = (
    "A change of style is a reason to read closely, not evidence of who wrote anything. "
    "Writers change their own style too, as when they summarise a source or turn from story to argument.",
    "A document written wholly by another hand shows no change.",
)


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    group: int  # passages that resemble each other share one; 0 is the document's main text
    sentences: range

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def label(self) -> str:
        return chr(ord("A") + self.group)


@dataclass(frozen=True, eq=False)
class Verdict:
    borders: tuple[int, ...]  # the offset of each new passage's first character
    threshold: float
    answer: str
    false_alarm_rate: float | None  # share of one-writer documents marked at this threshold, where measured
    # The share of another person's passages found in documents of this length, and of a chatbot's.
    found_rate: float | None
    chatbot_found_rate: float | None
    candidate: range | None  # where nothing is marked, the sentences that came nearest
    passages: tuple[Passage, ...]  # border i lies between passages i and i + 1
    statistic: np.ndarray  # (sentences,); NaN where a sentence was not compared
    flagged: np.ndarray  # (sentences,) of bool
    marked_if_compared: tuple[range, ...]  # left-out quotations that have no lead-in or citation

    @property
    def border_sentences(self) -> list[int]:
        """The sentence that starts at each border."""
        return [passage.sentences.start for passage in self.passages[1:]]


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and (
        isinstance(threshold, bool) or not isinstance(threshold, Real) or not math.isfinite(threshold)
    ):
        raise InputError(f"The threshold is {threshold!r}. Give a finite number, or none for the default.")


def _passages(analysis: Analysis, firsts: np.ndarray, flagged: np.ndarray) -> tuple[Passage, ...]:
    if not analysis.sentences:
        return ()
    apart = np.logical_or.reduceat(flagged, firsts) if analysis.lens.marks is Marks.PASSAGES else None
    groups = passage_groups(analysis.vectors, firsts, apart)
    edges = [*firsts.tolist(), len(analysis.sentences)]
    offsets = [0, *(analysis.sentences[first][0] for first in edges[1:-1]), len(analysis.document.text)]
    return tuple(
        Passage(offsets[at], offsets[at + 1], group, range(edges[at], edges[at + 1]))
        for at, group in enumerate(groups)
    )


def _answer(analysis: Analysis, passages: tuple[Passage, ...], flagged: np.ndarray) -> str:
    if analysis.scores.too_short:
        return "Too short to tell"
    counts = {
        Marks.PASSAGES: sum(passage.group > 0 for passage in passages),
        Marks.BORDERS: len(passages) - 1,
        Marks.SENTENCES: int(flagged.sum()),
    }
    return analysis.lens.answers.counting(counts[analysis.lens.marks])


def _candidate(statistic: np.ndarray) -> range | None:
    """The first stretch of sentences that share the highest score."""
    compared = np.flatnonzero(~np.isnan(statistic))
    if not compared.size or not np.ptp(values := statistic[compared]):
        return None
    first = values.argmax()
    length = np.append(values[first:] < values[first], True).argmax()
    return range(compared[first], compared[first + length - 1] + 1)


def decide(analysis: Analysis, threshold: float | None = None) -> Verdict:
    """Raising the threshold never adds a border."""
    check_threshold(threshold)
    threshold = analysis.default_threshold if threshold is None else float(threshold)
    scores = analysis.scores
    # Under a fixed range, a lens has no further candidates to offer.
    level = max(threshold, scores.threshold_range.low) if analysis.lens.fixed_scale else threshold
    flagged = scores.statistic > level
    firsts = np.union1d([0], np.flatnonzero(scores.border_strength > level))
    passages = _passages(analysis, firsts, flagged)
    found_rate, chatbot_found_rate = scores.found_rates(threshold)
    return Verdict(
        borders=tuple(passage.start for passage in passages[1:]),
        threshold=threshold,
        answer=_answer(analysis, passages, flagged),
        false_alarm_rate=scores.false_alarm_rate(threshold),
        found_rate=found_rate,
        chatbot_found_rate=chatbot_found_rate,
        candidate=None if len(firsts) > 1 or flagged.any() else _candidate(scores.statistic),
        passages=passages,
        statistic=scores.statistic,
        flagged=flagged,
        marked_if_compared=tuple(
            range(it.first, it.stop) for it in analysis.unattributed if it.score > level
        ),
    )
