"""Texts that resemble each other and stand apart from the rest."""

from functools import partial
from typing import Any

import numpy as np

from textad.anomaly.findings.evidence import Cause, Evidence, Learnt
from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.groups import evidence, search, wording
from textad.anomaly.findings.groups.views import RUNS, Features, Views, features, rarities
from textad.anomaly.findings.inputs import Batch, Sample, Texts, judged_in_blocks
from textad.wording import counted

FEWEST_TEXTS = 15
MOST_GROUPS = 3
STRONG, WORTH_LISTING = 1.0, 0.65
ALIKE, NEARLY_AS_STRONG = 0.4, 0.75  # such candidates are one group, and are averaged
# A text's score, in spreads, climbs steeply to a group's boundary and then gently.
AT_BOUNDARY, RISE_OUTSIDE, RISE_INSIDE = 1.75, 12.0, 2.0
RISE_WITH_STRENGTH, CERTAIN = 10.0, 1.2
OWN_SHARE = 0.25
NEW_TO_THE_MODEL = 0.7  # the mean score of a batch's own group, in spreads


def _best_apart(strength: np.ndarray, overlaps: search.Overlaps) -> list[int]:
    chosen: list[int] = []
    for at in np.argsort(-strength, kind="stable").tolist():
        if strength[at] >= WORTH_LISTING and not overlaps.nested[at, chosen].any():
            chosen.append(at)
    return chosen[: 2 * MOST_GROUPS]  # some will prove too vague to list


def _positions(given: dict[str, Features], weights: dict[str, np.ndarray]) -> np.ndarray:
    return np.sum([given[name] @ weights[name] for name in given], axis=0)


def _shares(sample: Sample, members: np.ndarray) -> np.ndarray:
    """By rows too, or a few texts with very many copies could have most of a corpus flagged."""
    return np.maximum(members.mean(axis=0), sample.copies @ members / sample.copies.sum())


def _level(by_ground: np.ndarray) -> float | None:
    """The score at the group's boundary. None, which raises no score, unless it is likely by its manner."""
    strength = float(by_ground[[ground in evidence.BY_MANNER for ground in evidence.GROUNDS]].max())
    return (
        AT_BOUNDARY + RISE_WITH_STRENGTH * (min(strength, CERTAIN) - STRONG) if strength >= STRONG else None
    )


def _learn(sample: Sample) -> Learnt:
    """For each group, a direction in the texts' features and a boundary on it."""
    if sample.known_normal or len(sample.texts) < FEWEST_TEXTS:
        return {"groups": []}
    random, rarity = np.random.default_rng(sample.seed), rarities(sample)
    given = features(sample, rarity)
    views = Views.of(given, random)
    members, directions = search.candidates(views, sample.vectors, random)
    sizes, overlaps = members.sum(axis=0), search.Overlaps.of(members)
    shares, measured = _shares(sample, members), evidence.measures(sample, views, members)
    by_ground = evidence.strengths(measured, sizes, shares)
    strength = by_ground.max(axis=0) * (shares <= search.LARGEST_SHARE)
    if not (chosen := _best_apart(strength, overlaps)):
        return {"groups": []}

    alike = (overlaps.alike[:, chosen] >= ALIKE) & (strength[:, None] >= NEARLY_AS_STRONG * strength[chosen])
    weights = views.on_features((directions / (views.joined @ directions).std(axis=0)) @ alike)
    groups = []
    for at, voters, positions in zip(chosen, alike.T, _positions(given, weights).T, strict=True):
        boundary = search.settled_boundary(positions, int(np.median(sizes[voters])))
        if not (inside := positions > boundary).any():
            continue
        # The boundary may take in many more texts than the candidate had, and size is a cause for doubt.
        own = {name: values[[at]] for name, values in measured.items()}
        as_drawn = evidence.strengths(own, sizes[[at]], _shares(sample, inside[:, None]))[:, 0]
        doubted = np.minimum(by_ground[:, at], as_drawn)
        final = float(doubted.max())
        ground, is_strong = list(evidence.GROUNDS)[by_ground[:, at].argmax()], final >= STRONG
        if described := wording.described(sample, inside, ground, is_strong):
            title, why = described
            group = {"title": title, "why": why, "strength": final, "level": _level(doubted)}
            scale = float(positions[inside].mean() - positions[~inside].mean())
            groups.append(group | {"column": chosen.index(at), "boundary": boundary, "scale": scale})
    return (
        {"groups": groups[:MOST_GROUPS]}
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
        cause = Cause("group", f"one of several texts {group['title']}")
        judged.append(Evidence(cause, degree, least, OWN_SHARE))
    return judged


def _finding(group: dict[str, Any], number: int, rows: np.ndarray) -> Finding:
    title = f"{counted(len(rows), 'text')} {group['title']}"
    strength = min(group["strength"], 1.5)
    band, priority = (LIKELY, strength / 1.5) if strength >= STRONG else (WORTH_A_LOOK, strength**3)
    return Finding("group", f"group{number}", title, group["why"], band, rows, priority)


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
            and known[inside].mean() < ALIKE
            and batch.scores[inside].mean() >= NEW_TO_THE_MODEL
        ]
    return [_finding(group, at, batch.rows(degree)) for at, (group, degree) in enumerate(groups, 1)]


GROUP = Finder(
    "group",
    "Texts of another kind",
    "Texts that are alike in subject or in manner and apart from the rest: up to a third of the corpus.",
    "Fewer than 3 texts, or 0.3%; texts that differ only in tone or truth. Whether they matter is for you to say.",
    _find,
    _learn,
    _judge,
)
