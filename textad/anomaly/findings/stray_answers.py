"""Answers that don't belong to their questions."""

import numpy as np
import pandas as pd

from textad.anomaly.findings.broken import ALWAYS_SURE, DEFECTS, OTHER_LANGUAGE, field_defects
from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.findings.pairing import pairing
from textad.anomaly.notes import FieldsUnrelated
from textad.anomaly.preparing.fields import SYSTEM
from textad.notes import Note
from textad.text.languages import main_language
from textad.wording import joined, one_line

FEWEST_PAIRS, LISTED_FROM = 20, 5
RELATED, CLOSELY_RELATED = 0.8, 0.95  # AUROC of true pairs against shuffled ones


def _find(batch: Batch) -> list[Finding | Note] | None:
    if (answer := batch.columns.answer) is None:
        return None
    fields = {name: texts for name, texts in batch.columns.fields.items() if name != SYSTEM}
    answers = fields.pop(answer)
    questions = ["\n".join(filter(None, parts)) for parts in zip(*fields.values(), strict=True)]
    rows = np.flatnonzero(
        [bool(asked.strip() and said.strip()) for asked, said in zip(questions, answers, strict=True)]
    )
    pair_of_row, pairs = pd.factorize(
        pd.Series([(questions[row], answers[row]) for row in rows], dtype=object), sort=True
    )
    if len(pairs) < FEWEST_PAIRS:
        return [FieldsUnrelated(answer)]
    asked, said = zip(*pairs, strict=True)
    fit = pairing(asked, said, batch.embed, batch.word_filter, batch.seed)
    if fit.separation < RELATED:
        return [FieldsUnrelated(answer)]
    odds = fit.odds[pair_of_row]
    rows = rows[np.argsort(-odds, kind="stable")[: (odds >= LISTED_FROM).sum()]]
    if len(rows):  # a refusal fits no question either, but is listed as what it is
        defects = field_defects([answers[row] for row in rows], main_language(said))
        rows = rows[~np.isin(defects, [DEFECTS.index(one) for one in (*ALWAYS_SURE, OTHER_LANGUAGE)])]
    name, others = one_line(answer, 40), joined([f"“{one_line(other, 40)}”" for other in fields])
    why = f"It has little more to do with the row's {others} than another row's “{name}” would."
    band = LIKELY if fit.separation >= CLOSELY_RELATED else WORTH_A_LOOK
    return [
        Finding(
            "mismatch", "answers", f"whose “{name}” doesn't fit", why, band, rows, details={"field": answer}
        )
    ]


STRAY_ANSWERS = Finder(
    "stray_answers",
    "Answers",
    "An answer that is not about what its question asks.",
    "An answer that is on the subject but wrong; one swapped with that of a like question.",
    _find,
)
