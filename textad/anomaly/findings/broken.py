"""Texts that something went wrong with."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from textad.anomaly.findings import defects
from textad.anomaly.findings.evidence import Cause, Evidence, Learnt
from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch, Sample, Texts
from textad.text.languages import is_other_language, main_language

SAMPLE_TEXTS = 1_000
RAISED_TO = 4.0
RARE_AMONG_NORMAL = 0.003  # a defect that more known-normal texts have is normal there
MOSTLY_FINISHED, MOSTLY_FILLED = 0.9, 0.8
FEW = 2  # so many are rare in a corpus of any size


@dataclass(frozen=True)
class Defect:
    label: str
    about: str  # follows "3 texts"
    why: str
    rare_up_to: float  # the share of the fitted texts up to which it is evidence enough to flag a text

    @property
    def cause(self) -> Cause:
        return Cause(self.label, always_told=True)


MISDECODED = Defect(
    "misdecoded",
    "with garbled characters",
    "Marks such as Ã© or â€™ stand in for letters: somewhere the text was read in the wrong encoding.",
    0.01,
)
LOOPING = Defect("looping", "stuck in a loop", "The same words repeat, back to back.", 0.1)
GIBBERISH = Defect("gibberish", "of gibberish", "Most of the letters form no words.", 0)
REFUSAL = Defect(
    "refusal", "refusing to answer", "The wording is that of an assistant that declines a request.", 0.1
)
VERY_SHORT = Defect("very short", "", "", 0)  # only a label: the form finder says when that is odd
OTHER_LANGUAGE = Defect("other language", "in another language", "Most texts are not in that language.", 0.1)
CUT_OFF = Defect(
    "cut off",
    "stopping in mid-sentence",
    "Nearly all other texts end with a full stop or the like, so the end may have been cut off.",
    0.01,
)
DEFECTS = (MISDECODED, LOOPING, GIBBERISH, REFUSAL, VERY_SHORT, OTHER_LANGUAGE, CUT_OFF)
ALWAYS_SURE = (MISDECODED, LOOPING, REFUSAL)


def _defects(
    texts: Sequence[str], language: str, finished: bool, sought: Sequence[Defect] = DEFECTS
) -> np.ndarray:
    """Each text's first defect, as a position in DEFECTS, or -1."""
    tests: dict[Defect, Callable[[str], bool]] = {
        MISDECODED: defects.is_misdecoded,
        LOOPING: defects.is_looping,
        GIBBERISH: defects.is_gibberish,
        REFUSAL: defects.is_refusal,
        VERY_SHORT: defects.is_very_short,
        OTHER_LANGUAGE: lambda text: is_other_language(text, language),
    }
    tests |= {CUT_OFF: defects.stops_in_mid_sentence} if finished else {}
    placed = [(DEFECTS.index(defect), test) for defect, test in tests.items() if defect in sought]
    return np.array([next((at for at, test in placed if test(text)), -1) for text in texts])


def _mostly_finished(texts: Sequence[str]) -> bool:
    return bool(np.mean([not text.rstrip()[-1].isalnum() for text in texts]) >= MOSTLY_FINISHED)


def _learn(sample: Sample, sought: Sequence[Defect] = DEFECTS) -> Learnt:
    step = -(-len(sample.texts) // SAMPLE_TEXTS)
    finished = _mostly_finished(sample.texts)
    found = _defects(sample.texts[::step], sample.language, finished, sought)
    rare = []
    for at, defect in enumerate(DEFECTS):
        most = min(defect.rare_up_to, RARE_AMONG_NORMAL) if sample.known_normal else defect.rare_up_to
        if most and (found == at).sum() <= max(most * len(found), 0 if sample.known_normal else FEW):
            rare.append(defect.label)
    return {"finished": finished, "rare": rare}


def _judge(learnt: Learnt, texts: Texts, sought: Sequence[Defect] = DEFECTS) -> list[Evidence]:
    found = _defects(texts.texts, texts.language, learnt["finished"], sought)
    return [
        Evidence(
            defect.cause,
            found == at,
            np.where(found == at, np.float32(RAISED_TO), -np.inf) if defect.label in learnt["rare"] else None,
        )
        for at, defect in enumerate(DEFECTS)
    ]


def field_defects(texts: Sequence[str], language: str) -> np.ndarray:
    """As positions in DEFECTS, or -1."""
    return _defects(texts, language, _mostly_finished(texts))


def _finding(defect: Defect, rows: np.ndarray, is_rare: bool) -> Finding:
    band, chance = (LIKELY, 0.9) if is_rare or defect in ALWAYS_SURE else (WORTH_A_LOOK, 0.3)
    return Finding("broken", defect.label.replace(" ", "-"), defect.about, defect.why, band, rows, chance)


def _in_field(cells: Sequence[str]) -> Iterator[Finding]:
    """Each field has its own language and habits: a title needs no full stop, and a translation is foreign."""
    text_of_row, distinct = pd.factorize(np.array([cell.strip() or None for cell in cells], object))
    if (text_of_row >= 0).mean() >= MOSTLY_FILLED:
        empty = Defect("empty", "with nothing", "Nearly all other rows fill it.", 0)
        yield _finding(empty, np.flatnonzero(text_of_row < 0), True)
    if texts := distinct.tolist():
        found = np.append(field_defects(texts, main_language(texts)), -1)[text_of_row]
        for at, defect in enumerate(DEFECTS):
            if defect.about:
                rows, most = np.flatnonzero(found == at), max(defect.rare_up_to * len(cells), FEW)
                yield _finding(defect, rows, bool(defect.rare_up_to) and len(rows) <= most)


def _find(batch: Batch, by_field: bool = True) -> list[Finding]:
    empty = np.flatnonzero(batch.table.text_of_row < 0)
    no_words = Defect("empty", "with no words", "Empty, or only punctuation, and so not scored.", 0)
    findings = [_finding(no_words, empty, not all(batch.table.rows[row].strip() for row in empty.tolist()))]
    if batch.columns.fields and by_field:
        return findings + [
            replace(one.in_field(name), key=f"{one.key}{number}")
            for number, (name, cells) in enumerate(batch.columns.fields.items(), 1)
            for one in _in_field(cells)
        ]
    order = np.exp(batch.scores.clip(-9, 9))
    return findings + [
        _finding(defect, batch.rows(evidence.degree * order), evidence.least_score is not None)
        for defect, evidence in zip(DEFECTS, batch.evidence, strict=False)
        if defect.about
    ]


BROKEN = Finder(
    "broken",
    "Broken",
    "Texts that are empty, cut off, looping, garbled or gibberish, in another language, or an assistant's refusal.",
    "A fluent text that is wrong; a refusal not in English; a cut, where many texts end without a full stop.",
    _find,
    _learn,
    _judge,
)
BROKEN_LINES = Finder(
    "broken lines",
    "Broken",
    "Lines that are empty or garbled.",
    "A line that is cut off.",
    partial(_find, by_field=False),
    partial(_learn, sought=[MISDECODED]),
    partial(_judge, sought=[MISDECODED]),
)
