"""The student reads every text to its end, passage by passage."""

import numpy as np

from textad.anomaly.neighbours.nearest import NormalVectors
from textad.anomaly.neighbours.pooling import TextVectors, in_blocks, pool
from textad.anomaly.preparing.table import TextTable
from textad.encoders.student import Student, Teacher
from textad.progress import Progress, silent
from textad.threads import in_threads

PASSAGES_PER_STEP = 2_000


def estimate(
    student: Student,
    teacher: Teacher,
    table: TextTable,
    passages: np.ndarray,
    groups: np.ndarray | None = None,
    normal: NormalVectors | None = None,
    progress: Progress = silent,
) -> TextVectors:
    def step(some: np.ndarray) -> TextVectors:
        return pool(table, some, student.embed(teacher, table.wording(some)), groups, normal)

    parts, done = [], 0
    for part in in_threads(step, in_blocks(table, passages, PASSAGES_PER_STEP)):
        parts.append(part)
        progress("Going through all the texts", done := done + len(part.passages), len(passages))
    return TextVectors.joined(parts)
