"""The `style` lens: passages that differ in manner from the rest of their document."""

from dataclasses import replace

import numpy as np

from textad.breach.features import FEATURES
from textad.breach.features.axes import CHATBOT, WRITER, along_axes
from textad.breach.features.base import Rows, Styles
from textad.breach.features.habits import HABIT_RATES, spelling_slips
from textad.breach.features.sentence_vectors import Subjects
from textad.breach.features.space import fitted_space, main_directions, styles_of, styles_recipe
from textad.breach.fitted_parts import Part, fitted_part
from textad.breach.lenses import word_scan
from textad.breach.lenses.base import Answers, Lens, LensReading, Marks, part_name
from textad.breach.lenses.scan import (
    GUESTS,
    SentenceBlocks,
    Views,
    candidate_runs,
    covering_odds,
    make_blocks,
    run_measures,
    run_odds,
)
from textad.breach.notes import LongDocument
from textad.breach.prose import Prose
from textad.breach.scores import LensScores, ThresholdRange, unmeasured
from textad.encoders.base import unit

DEFAULT_THRESHOLD = 4.0
THRESHOLD_RANGE = ThresholdRange(1.0, 12.0, 0.1)
_FLOOR = -12.0
_MOST_PASSAGES = 40
_BLUR_SENTENCES = 1.2
_RUNNER_UP = 0.1  # how far other sentences stay under the strongest candidate
_LONG_WORDS = 15_000
# In a long document the word scan looks for people too, and takes its share of the false alarms that are allowed.
_SHARING_WORDS, _SHARING_ODDS = (word_scan.FEWEST_WORDS, 5000), (0, 2)
_PEOPLE = np.array([guest != "chatbot" for guest in GUESTS])
_SHUFFLES = 7
WEIGHT = "weight."  # and a measure's name: an array's name in the fitted part


def slip_rate(prose: Prose) -> float:
    """Spelling slips in 100 words."""
    return 100 * len(spelling_slips(" ".join(prose.sentences))) / float(prose.weights.sum())


def offsets(words: float, slips: float, part: Part) -> np.ndarray:
    """What to add to each guest's log odds, so that one threshold gives few false alarms at every length,
    and no more to a writer who makes many `slips` than to one who makes none."""
    log_words, *cutoffs = part["cutoffs"]
    by_length = np.array([np.interp(np.log(words), log_words, own) for own in cutoffs])
    return DEFAULT_THRESHOLD - by_length - np.interp(slips, *part["slip_cutoffs"])


def scanned(
    blocks: SentenceBlocks, left: np.ndarray, part: Part
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """First, end and each guest's log odds, for every unbroken run of the blocks that are `left`."""
    rest = blocks.take(left)
    first, end, prior = candidate_runs(rest)
    unbroken = left[end - 1] - left[first] == end - 1 - first
    first, end = first[unbroken], end[unbroken]
    measures = run_measures(rest, first, end)
    return first, end, run_odds(measures, {name: part[WEIGHT + name] for name in measures}) + prior[unbroken]


def _chance_odds(blocks: SentenceBlocks, slips: float, part: Part) -> float:
    """The most that the document scores once it is shuffled, and so has no passages; at least even odds."""
    random, everything, peaks = np.random.default_rng(0), np.arange(len(blocks.words)), [0.0]
    shifts = offsets(blocks.words.sum(), slips, part)[:, None]
    for _ in range(_SHUFFLES):
        first, end, by_guest = scanned(blocks.take(random.permutation(everything)), everything, part)
        if len(first):
            peaks.append(
                covering_odds(first, end, np.logaddexp.reduce(by_guest + shifts), len(everything)).max()
            )
    return max(peaks)


def _passage_scores(
    blocks: SentenceBlocks, slips: float, part: Part, chance: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each block's score, and the number of its passage (0 for none).

    The oddest run is set aside and the rest scanned again. Two passages in one voice hide each other until
    one is gone, so an earlier passage scores at least as high as any found after it.
    """
    scores, numbers = np.full(len(blocks.firsts), _FLOOR), np.zeros(len(blocks.firsts), int)
    lowest = THRESHOLD_RANGE.low
    for number in range(1, _MOST_PASSAGES + 1):
        left = np.flatnonzero(numbers == 0)
        words = blocks.words[left].sum()
        first, end, by_guest = scanned(blocks, left, part)
        if words < STYLE.fewest_words or not len(first):
            break
        shifts = offsets(words, slips, part) - _PEOPLE * np.interp(words, _SHARING_WORDS, _SHARING_ODDS)
        odds = np.logaddexp.reduce(by_guest + shifts[:, None]) - chance
        covering = covering_odds(first, end, odds, len(left))
        scores[left] = np.clip(covering, _FLOOR, lowest)
        peak = covering.argmax()
        best = np.where((first <= peak) & (peak < end), odds, -np.inf).argmax()
        if covering[peak] <= lowest:
            if number == 1:  # the strongest candidate stands out, as a passage would
                scores = np.minimum(scores, scores[peak] - _RUNNER_UP)
                scores[first[best] : end[best]] = max(covering[peak], _FLOOR)
            break
        numbers[left[first[best] : end[best]]] = number
        scores = np.where(numbers > 0, np.maximum(scores, covering[peak]), _FLOOR)
    return scores, numbers


def views_of(prose: Prose, rows: Rows, styles: Styles, part: Part) -> Views:
    return {it.name: vectors for it, vectors in styles.items()} | along_axes(rows, prose.weights, part)


def sentence_scores(prose: Prose, blocks: SentenceBlocks, part: Part) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's score, and the number of its passage."""
    slips = slip_rate(prose)
    # The weights know only English. In another language, they can give high odds to any run at all.
    chance = 0 if prose.is_english() else _chance_odds(blocks, slips, part)
    scores, numbers = _passage_scores(blocks, slips, part, chance)
    return np.repeat(scores, blocks.sentences), np.repeat(numbers, blocks.sentences)


def with_word_scan(
    prose: Prose, statistic: np.ndarray, numbers: np.ndarray, part: Part
) -> tuple[np.ndarray, np.ndarray]:
    """Adds the runs that their little words set apart. A passage that is marked anyway keeps its finer borders."""
    if (words := float(prose.weights.sum())) < word_scan.FEWEST_WORDS:
        return statistic, numbers
    statistic, numbers, english = statistic.copy(), numbers.copy(), prose.is_english()
    for first, end, strength in word_scan.strongest_runs(prose, statistic > DEFAULT_THRESHOLD, english):
        score = DEFAULT_THRESHOLD + word_scan.above_cutoff(strength, words, english, part)
        if score > max(THRESHOLD_RANGE.low, statistic[first:end].max()):
            statistic[first:end], numbers[first:end] = score, numbers.max() + 1
        if score <= DEFAULT_THRESHOLD:
            break
    return statistic, numbers


def style_scores(statistic: np.ndarray, numbers: np.ndarray) -> LensScores:
    strength = np.full(len(statistic), np.nan)
    changes = np.flatnonzero(np.diff(numbers)) + 1
    strength[changes] = np.maximum(statistic[changes - 1], statistic[changes])
    return LensScores(statistic, strength, DEFAULT_THRESHOLD, THRESHOLD_RANGE, unmeasured())


def _display_vectors(prose: Prose, styles: Styles, views: Views) -> np.ndarray:
    """The lens's three views, each with as much noise as the others. One sentence says little about its
    writer, so it is blurred with its neighbours; the borders that were found play no part in that."""
    from scipy.ndimage import gaussian_filter1d  # slow to import, and not needed to open an analysis

    parts = []
    for vectors in (main_directions(styles), views[WRITER], views[CHATBOT]):
        weighted = vectors * np.sqrt(prose.weights)[:, None]
        noise = np.sqrt(np.median(np.sum(np.diff(weighted, axis=0) ** 2, axis=1)))
        parts.append(weighted / max(noise, 1e-6))
    blurred = gaussian_filter1d(np.hstack(parts), _BLUR_SENTENCES, axis=0)
    # With a constant beside them, the cosine distance grows with the distance between them.
    return unit(np.pad(blurred, ((0, 0), (0, 1)), constant_values=1))


def _compare(prose: Prose, subjects: Subjects, rows: Rows) -> LensReading:
    part = fitted_part(part_name(STYLE, rows), STYLE.recipe | styles_recipe(rows, fitted_space()))
    styles = styles_of(rows, prose.weights, fitted_space())
    views, words = views_of(prose, rows, styles, part), prose.weights.sum()
    blocks = make_blocks(views, prose.weights, prose.starts_paragraph)
    scored, false_alarms = sentence_scores(prose, blocks, part), part["false_alarms"]
    found = part["found"][np.searchsorted(part["found_from"], words, side="right") - 1]
    if words >= word_scan.FEWEST_WORDS:
        scan = fitted_part(word_scan.PART, word_scan.RECIPE)
        scored = with_word_scan(prose, *scored, scan)
        marked, by_person = scan[f"rates.{part_name(STYLE, rows)}"]
        false_alarms = np.array([false_alarms[0], np.maximum(false_alarms[1], marked)])
        found = np.array([found[0], by_person, found[2]])
    return LensReading(
        replace(style_scores(*scored), false_alarms=false_alarms, found=found),
        _display_vectors(prose, styles, views),
        (LongDocument(),) if words > _LONG_WORDS else (),
    )


STYLE = Lens(
    name="style",
    version=2,
    label="Writing style",
    caption="Changes of writer, as blind to subject as it can be.",
    statistic="Style difference",
    distance="The distance in style between the text around any two sentences.",
    palest=0.8,
    marks=Marks.PASSAGES,
    answers=Answers(
        "No change of style found",
        "passage reads differently",
        "passages read differently",
        "Changes found in {marked:,} of {documents}",
    ),
    compare=_compare,
    default_threshold=lambda: DEFAULT_THRESHOLD,
    threshold_range=THRESHOLD_RANGE,
    fewest_sentences=6,
    fewest_words=180,
    features=(*FEATURES, HABIT_RATES),
    skips_quoted=True,
)
