"""Texts that resemble each other and stand apart from the rest."""

from functools import partial

import numpy as np

from textad.anomaly.findings.evidence import Cause, Evidence, Learnt
from textad.anomaly.findings.finding import LIKELY, UNNAMED, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.form import form_of
from textad.anomaly.findings.groups import chances, search
from textad.anomaly.findings.groups.measures import measures
from textad.anomaly.findings.groups.views import RUNS, Features, Views, features, rarities
from textad.anomaly.findings.inputs import Batch, Sample, Texts, judged_in_blocks
from textad.anomaly.findings.naming import subject_of

FEWEST_TEXTS, MOST_GROUPS = 15, 3
LISTED_FROM, LIKELY_FROM = 0.4, 0.8  # chances; docs/figures.md has how often each band is right
# A text's score, in spreads, climbs steeply to a likely group's boundary and then gently.
AT_BOUNDARY, RISE_OUTSIDE, RISE_INSIDE, OWN_SHARE = 3.0, 12.0, 2.0, 0.25
NEW_TO_THE_MODEL = 0.7  # the mean score of a batch's own group, in spreads
CAUSE = Cause("group", "one of several texts of another kind")


def _positions(given: dict[str, Features], weights: dict[str, np.ndarray]) -> np.ndarray:
    return np.sum([given[name] @ weights[name] for name in given], axis=0)


def _learn(sample: Sample) -> Learnt:
    """For each group, a direction in the texts' features and a boundary on it."""
    if sample.known_normal or len(sample.texts) < FEWEST_TEXTS:
        return {"groups": []}
    random, rarity = np.random.default_rng(sample.seed), rarities(sample)
    given = features(sample, rarity)
    views = Views.of(given, random)
    members, directions = search.candidates(views, sample.vectors, random)
    if not members.size:
        return {"groups": []}
    kept, measured = measures(sample, views, members)
    members, directions = members[:, kept], directions[:, kept]
    overlaps = search.Overlaps.of(members)
    found = chances.groups(chances.fitted().odds(measured), overlaps.alike, overlaps.nested)[:MOST_GROUPS]
    if not (found := [(chance, parts) for chance, parts in found if chance >= LISTED_FROM]):
        return {"groups": []}

    votes = np.column_stack([parts for _, parts in found])
    weights = views.on_features((directions / (views.joined @ directions).std(axis=0)) @ votes)
    groups = []
    for column, ((chance, parts), positions) in enumerate(
        zip(found, _positions(given, weights).T, strict=True)
    ):
        boundary = search.settled_boundary(positions, round(members.sum(axis=0) @ parts))
        inside = positions > boundary
        # By rows, or a few texts with very many copies could have most of a corpus flagged.
        if 0 < sample.copies @ inside <= search.LARGEST_SHARE * sample.copies.sum():
            scale = float(positions[inside].mean() - positions[~inside].mean())
            level = AT_BOUNDARY if chance >= LIKELY_FROM else None
            groups.append(
                {"chance": chance, "level": level, "column": column, "boundary": boundary, "scale": scale}
            )
    return (
        {"groups": groups}
        | {f"rarity.{name}": values for name, values in rarity.items()}
        | {f"weights.{name}": values for name, values in weights.items()}
    )


def _judge(learnt: Learnt, texts: Texts) -> list[Evidence]:
    if not learnt["groups"]:
        return []
    given = features(texts, {name: learnt[f"rarity.{name}"] for name in RUNS})
    positions = _positions(given, {name: learnt[f"weights.{name}"] for name in given}).astype(np.float32)
    judged = []
    for group in learnt["groups"]:
        degree = (positions[:, group["column"]] - group["boundary"]) / group["scale"]
        rise = np.minimum(RISE_OUTSIDE * degree, RISE_INSIDE * degree.clip(max=1))
        least = None if group["level"] is None else group["level"] + rise
        judged.append(Evidence(CAUSE, degree, least, OWN_SHARE))
    return judged


def _finding(batch: Batch, key: str, chance: float, degree: np.ndarray) -> Finding:
    members = degree > 0
    described = None if members.all() else subject_of(batch, members) or form_of(batch, members)
    about, is_so = described or (UNNAMED, members)
    why = "They are set off from the other texts in several ways at once, as texts from another source are."
    if described:
        why += f" The title fits {is_so[members].mean():.0%} of them, and {is_so[~members].mean():.0%} of the rest."
    # The furthest out are often freaks, so the most typical of the surer half come first.
    vectors, typical = batch.texts.vectors[members].astype(np.float32), np.zeros(len(members))
    typical[members] = 1 + vectors @ vectors.mean(axis=0)
    rows = batch.rows(members * (typical + 2 * (degree >= np.median(degree[members])) + 4 * is_so))
    return Finding("group", key, about, why, LIKELY if chance >= LIKELY_FROM else WORTH_A_LOOK, rows, chance)


def _find(batch: Batch) -> list[Finding] | None:
    if not len(batch.scores):
        return None
    groups = list(
        zip((batch.learnt or {}).get("groups", ()), (one.degree for one in batch.evidence), strict=True)
    )
    if len(batch.table.leading) < FEWEST_TEXTS and not groups:
        return None
    if batch.is_new and len(batch.table.leading) >= FEWEST_TEXTS:
        # A group that only this batch has is listed, but raises no score: a score never depends on the batch.
        own = _learn(batch.sample())
        (judged,) = judged_in_blocks([partial(_judge, own)], batch.texts)
        known = np.any([np.zeros(len(batch.scores), bool), *(degree > 0 for _, degree in groups)], axis=0)
        groups += [
            (group, one.degree)
            for group, one in zip(own["groups"], judged, strict=True)
            if (inside := one.degree > 0).any()
            and known[inside].mean() < chances.ALIKE
            and batch.scores[inside].mean() >= NEW_TO_THE_MODEL
        ]
    return [
        _finding(batch, f"group{number}", group["chance"], degree)
        for number, (group, degree) in enumerate(groups, 1)
        if (degree > 0).any()
    ]


GROUP = Finder(
    "group",
    "Texts of another kind",
    "Texts that are alike in subject or in manner and apart from the rest: up to a third of the corpus.",
    "Fewer than 3 texts, or 0.3%; texts that differ only in tone or truth. Whether they matter is for you to say.",
    _find,
    _learn,
    _judge,
)
