"""Texts that are odd in length, digits, capitals, links or script."""

from functools import partial
from statistics import NormalDist

import numpy as np

from textad.anomaly.findings.characters import LEAST_SPREADS, MEASURES, Characters, scaled
from textad.anomaly.findings.evidence import Cause, Evidence, Learnt
from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import TEXTS_PER_BLOCK, Batch, Sample, Texts, judged_in_blocks
from textad.anomaly.findings.naming import holds
from textad.anomaly.ranking.cutoff import SPREADS_ABOVE_TYPICAL

ODD = 4.0  # in spreads from the typical value
# Odd texts up to this share leave the spread as it is.
TAIL_SHARE, FEWEST_IN_TAIL, WIDEST_TAIL = 0.05, 4, 0.25
# One odd measure is weak evidence, so a score goes by the second furthest out. It reaches the threshold at
# this many spreads: fewer where every fitted text is normal, since their tails then hold no odd ones.
STRONG, STRONG_AGAINST_NORMAL, RISE = 8.0, 3.5, 1.5
# A few normal texts may well lack a form that one in ten has, such as a headline in capitals.
FEWEST_NORMAL, NEVER = 100, 1e6
# By name and side: 1 for much, -1 for little. Each with what follows "3 texts".
_SIDES = {
    ("length", 1): "much longer than the rest",
    ("length", -1): "much shorter than the rest",
    ("script", -1): "mostly in Latin letters",
} | {(one.name, 1): f"with {one.more}" for one in MEASURES if one.name != "length"}
_COLUMNS = [[one.name for one in MEASURES].index(name) for name, _ in _SIDES]
_SIGNS = np.array([sign for _, sign in _SIDES])
_DIGITS, _NUMBER = (list(_SIDES).index((name, 1)) for name in ("digits", "number"))


def _sided(texts: Texts) -> np.ndarray:
    return texts.traits.scaled_form[:, _COLUMNS] * _SIGNS


def _learn(sample: Sample) -> Learnt:
    sided = _sided(sample)
    centre = np.median(sided, axis=0)
    usual = 1 - np.clip(FEWEST_IN_TAIL / len(sided), TAIL_SHARE, WIDEST_TAIL)
    spread = (np.quantile(sided, usual, axis=0, method="lower") - centre) / NormalDist().inv_cdf(usual)
    against_normal = STRONG_AGAINST_NORMAL if len(sided) >= FEWEST_NORMAL else NEVER
    return {
        "strong": against_normal if sample.known_normal else STRONG,
        "centre": centre,
        "spread": np.maximum(spread, LEAST_SPREADS[_COLUMNS]),
        "typical": np.median(sample.traits.form[:, _COLUMNS], axis=0),
    }


def _judge(learnt: Learnt, texts: Texts) -> list[Evidence]:
    apart = ((_sided(texts) - learnt["centre"]) / learnt["spread"]).astype(np.float32)
    # Many digits and a long number are one oddity.
    separate = np.delete(apart, _NUMBER, axis=1)
    separate[:, _DIGITS] = apart[:, [_DIGITS, _NUMBER]].max(axis=1)
    beyond = np.sort(separate, axis=1)[:, -2] - learnt["strong"]
    least = SPREADS_ABOVE_TYPICAL + np.minimum(RISE * beyond, np.log1p(beyond.clip(0)))
    furthest = apart.argmax(axis=1)
    return [
        Evidence(
            Cause("odd form", f"a text {title}"), apart[:, at] - ODD, np.where(furthest == at, least, -np.inf)
        )
        for at, title in enumerate(_SIDES.values())
    ]


def _find(batch: Batch) -> list[Finding] | None:
    if not len(batch.scores):
        return None
    learnt = batch.learnt or _learn(batch.sample())
    evidence = batch.evidence or judged_in_blocks([partial(_judge, learnt)], batch.texts)[0]
    findings = []
    for at, ((name, sign), about) in enumerate(_SIDES.items()):
        degree, measure = evidence[at].degree, MEASURES[_COLUMNS[at]]
        if measure.shown and len(rows := batch.rows(degree)):
            furthest = batch.texts.block(int(degree.argmax()), 1).traits.form[0, _COLUMNS[at]]
            values = (measure.worded(value) for value in (furthest, learnt["typical"][at]))
            why = "The furthest out has {}, and a typical text {}.".format(*values)
            key, least = f"{name}{'' if sign > 0 else '-low'}", evidence[at].least_score
            raised = (
                batch.learnt and least is not None and np.median(least[degree > 0]) > SPREADS_ABOVE_TYPICAL
            )
            chance = min((ODD + float(np.median(degree[degree > 0]))) / STRONG, 1.0) / 2
            findings.append(
                Finding("form", key, about, why, LIKELY if raised else WORTH_A_LOOK, rows, chance)
            )
    return findings


def form_of(batch: Batch, members: np.ndarray) -> tuple[str, np.ndarray] | None:
    """The form that most of some texts have and few others do, and which of the batch's texts have it."""
    starts = range(0, len(members), TEXTS_PER_BLOCK)
    forms = [Characters.of(batch.texts.texts[at : at + TEXTS_PER_BLOCK]).form() for at in starts]
    sided = scaled(np.concatenate(forms))[:, _COLUMNS] * _SIGNS
    usual = np.quantile(sided[~members], 1 - 2 * TAIL_SHARE, axis=0)
    has = sided > usual + LEAST_SPREADS[_COLUMNS] / 2
    has &= [bool(MEASURES[column].shown) for column in _COLUMNS]
    best = has[members].sum(axis=0).argmax()
    return (list(_SIDES.values())[best], has[:, best]) if holds(has[:, best], members) else None


FORM = Finder(
    "form",
    "Odd form",
    "Texts far from the usual in length, digits, capitals, punctuation, symbols, links or script.",
    "A form that more than about 5% of the texts have; anything past a text's first 1,000 characters.",
    _find,
    _learn,
    _judge,
)
