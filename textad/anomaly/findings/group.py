"""Texts that resemble each other and stand apart from the rest."""

from functools import partial
from typing import Any

import numpy as np

from textad.anomaly.findings.evidence import Cause, Evidence, Learnt
from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.groups import evidence, search, wording
from textad.anomaly.findings.groups.views import Features, Views, features, rarities
from textad.anomaly.findings.inputs import Batch, Sample, Texts, judged_in_blocks
from textad.anomaly.ranking.cutoff import SPREADS_ABOVE_TYPICAL
from textad.wording import counted

FEWEST_TEXTS, FEWEST_MEMBERS = 15, 3
SMALLEST_SHARE, LARGEST_SHARE = 0.003, 1 / 3
MOST_GROUPS = 3
STRONG, WORTH_LISTING = 1.0, 0.65
SAME_GROUP = 0.5  # the share of the smaller one's members that two have in common
# A strong group's boundary lies just above the threshold. The score climbs to it steeply, and then gently.
ABOVE_THRESHOLD, RISE_OUTSIDE, RISE_INSIDE = 0.1, 8.0, 2.0
NEW_TO_THE_MODEL = 0.7  # the mean score of a batch's own group, in spreads


def _best_apart(members: np.ndarray, strength: np.ndarray) -> list[int]:
    sizes, chosen = members.sum(axis=0), list[int]()
    for at in np.argsort(-strength, kind="stable").tolist():
        shared = members[members[:, at]][:, chosen].sum(axis=0)
        if (
            strength[at] >= WORTH_LISTING
            and (shared < SAME_GROUP * np.minimum(sizes[chosen], sizes[at])).all()
        ):
            chosen.append(at)
    return chosen[:MOST_GROUPS]


def _positions(given: dict[str, Features], weights: dict[str, np.ndarray]) -> np.ndarray:
    return np.sum([given[name] @ weights[name] for name in given], axis=0)


def _learn(sample: Sample) -> Learnt:
    """A direction for each group, on which its boundary is 0 and its mean is 1 above the other texts'."""
    if sample.known_normal or len(sample.texts) < FEWEST_TEXTS:
        return {"groups": []}
    random, rarity = np.random.default_rng(sample.seed), rarities(sample)
    given = features(sample, rarity)
    views = Views.of(given, random)
    members = search.candidates(views, sample.vectors, random)
    sizes = members.sum(axis=0)
    fitting = (sizes >= max(FEWEST_MEMBERS, SMALLEST_SHARE * len(members))) & (
        sizes <= LARGEST_SHARE * len(members)
    )
    if not fitting.any():
        return {"groups": []}
    members = members[:, fitting]
    # By rows too, or a few texts with very many copies could have most of a corpus flagged.
    shares = np.maximum(members.mean(axis=0), sample.copies @ members / sample.copies.sum())
    strengths = evidence.strengths(evidence.measures(sample, views, members), sizes[fitting], shares)
    strengths[:, shares > LARGEST_SHARE] = 0
    chosen = _best_apart(members, strengths.max(axis=0))
    members, strengths = members[:, chosen], strengths[:, chosen]

    weights = views.on_features(search.Classifier(views.joined).directions(members))
    contrast = search.Contrast.of(_positions(given, weights), members)
    groups = []
    for own, by_ground in zip(members.T, strengths.T, strict=True):
        strength = float(by_ground.max())
        is_strong = strength >= STRONG and not sample.templated
        title, why = wording.described(sample, own, list(evidence.GROUNDS)[by_ground.argmax()], is_strong)
        groups.append({"title": title, "why": why, "strength": strength, "is_strong": is_strong})
    return (
        {"groups": groups, "boundary": contrast.boundary, "scale": contrast.inside - contrast.outside}
        | {f"rarity.{name}": values for name, values in rarity.items()}
        | {f"weights.{name}": values for name, values in weights.items()}
    )


def _judge(learnt: Learnt, texts: Texts) -> list[Evidence]:
    if not learnt["groups"]:
        return []
    given = features(texts, {name: learnt[f"rarity.{name}"] for name in ("spelling", "typing")})
    positions = _positions(given, {name: learnt[f"weights.{name}"] for name in given})
    degrees = ((positions - learnt["boundary"]) / learnt["scale"]).T.astype(np.float32)
    rise = np.minimum(RISE_OUTSIDE * degrees, RISE_INSIDE * degrees.clip(max=1))
    return [
        Evidence(
            Cause("group", f"one of many texts {group['title']}"),
            degree,
            least if group["is_strong"] else None,
        )
        for group, degree, least in zip(
            learnt["groups"], degrees, SPREADS_ABOVE_TYPICAL + ABOVE_THRESHOLD + rise, strict=True
        )
    ]


def _finding(group: dict[str, Any], number: int, rows: np.ndarray, batch: Batch) -> Finding:
    title = f"{counted(len(rows), 'line' if batch.passages.templated else 'text')} {group['title']}"
    strength = min(group["strength"], 1.5)
    band, priority = (LIKELY, strength / 1.5) if group["is_strong"] else (WORTH_A_LOOK, min(strength, 1) ** 3)
    return Finding("group", f"group{number}", title, group["why"], band, rows, priority)


def _find(batch: Batch) -> list[Finding] | None:
    groups = list(
        zip((batch.learnt or {}).get("groups", ()), (one.degree for one in batch.evidence), strict=True)
    )
    if len(batch.passages.leading) < FEWEST_TEXTS and not groups:
        return None
    if batch.is_new and len(batch.passages.leading) >= FEWEST_TEXTS:
        # A group that only this batch has is listed, but raises no score: a score never depends on the batch.
        own = _learn(batch.sample())
        (judged,) = judged_in_blocks([partial(_judge, own)], batch.texts)
        known = np.any([np.zeros(len(batch.scores), bool), *(degree > 0 for _, degree in groups)], axis=0)
        groups += [
            (group, one.degree)
            for group, one in zip(own["groups"], judged, strict=True)
            if (inside := one.degree > 0).any()
            and known[inside].mean() < SAME_GROUP
            and batch.scores[inside].mean() >= NEW_TO_THE_MODEL
        ]
    return [_finding(group, at, batch.rows(degree), batch) for at, (group, degree) in enumerate(groups, 1)]


GROUP = Finder(
    "group",
    1,
    "Groups",
    "Texts that are alike in subject or in manner and apart from the rest: up to a third of the corpus.",
    "Fewer than 3 texts, or 0.3%; texts that differ only in tone or truth. Whether a group matters is for you to say.",
    _find,
    _learn,
    _judge,
)
