"""Kinds of log line that are about the same thing.

Routine tends to repeat one wording, and trouble to come in several. So the families listed first are those
with the most lines outside their commonest template.
"""

import numpy as np

from textad.anomaly.findings.finding import WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.groups.search import FEWEST_MEMBERS, LARGEST_SHARE, SMALLEST_SHARE
from textad.anomaly.findings.inputs import Batch
from textad.text.personal import quoted

MOST_TEMPLATES, MOST_FAMILIES = 2_000, 3
WIDEST_DISTANCE = 0.5  # the mean cosine distance within a family
UNCOMMON_IN_THE_MODEL = 2.0  # the mean score of a new batch's family
TITLE_CHARACTERS = 50


def _find(batch: Batch) -> list[Finding]:
    from scipy.cluster.hierarchy import fcluster, linkage

    table = batch.table
    lines, leaders = table.copies, np.unique(table.groups)
    leaders = leaders[np.argsort(-lines[leaders], kind="stable")][:MOST_TEMPLATES]
    if len(leaders) < 2:
        return []
    vectors = batch.texts.vectors[leaders].astype(float)
    distances = (1 - vectors @ vectors.T)[np.triu_indices(len(leaders), 1)].clip(0)
    labels = fcluster(linkage(distances, "average"), WIDEST_DISTANCE, "distance")
    families = [leaders[labels == label] for label in dict.fromkeys(labels.tolist())]
    families = [
        family
        for family in sorted(families, key=lambda family: -lines[family[1:]].sum())
        if lines[family[1:]].sum() >= max(FEWEST_MEMBERS, SMALLEST_SHARE * len(table.rows))
        and lines[family].sum() <= LARGEST_SHARE * len(table.rows)
        and (
            not batch.is_new
            or np.average(batch.scores[family], weights=lines[family]) >= UNCOMMON_IN_THE_MODEL
        )
    ]
    findings = []
    for place, family in enumerate(families[:MOST_FAMILIES], 1):
        rows = batch.rows(np.isin(table.groups, family) * lines)
        about = f"like “{quoted(table.rows[rows[0]], TITLE_CHARACTERS)}”"
        why = f"They say much the same in {len(family):,} wordings, as the messages about one fault often do."
        findings.append(Finding("group", f"lines{place}", about, why, WORTH_A_LOOK, rows, 0.5, "line"))
    return findings


LOG_GROUPS = Finder(
    "log groups",
    "Related log lines",
    "Different kinds of line that are about the same thing.",
    "Whether a line reports a fault or routine; a fault that repeats one wording; when it happened.",
    _find,
)
