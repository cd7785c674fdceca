"""The steps in an old detector's migration that need the engine. `textad.migrations` takes the others."""

from dataclasses import replace
from typing import Any

import numpy as np

from textad.anomaly.cvdd.inference import read_contexts
from textad.anomaly.model import Model
from textad.anomaly.neighbours.nearest import Neighbours, NormalVectors
from textad.anomaly.preparing.table import fingerprints
from textad.anomaly.preparing.terms import term_counts
from textad.anomaly.ranking.cutoff import robust_spread
from textad.anomaly.ranking.signals.meaning import by_meaning
from textad.encoders.base import Encoder
from textad.encoders.loading import encode_all
from textad.progress import Progress

COMPARED = 1_000


def with_todays_words(model: Model, details: dict[str, Any]) -> Model:
    """Format 1 split Chinese into pairs of letters, so its words are counted again from the excerpts."""
    if not details.get("letter_pairs"):
        return model
    reference = replace(model.reference, counts=term_counts(model.excerpts))
    if model.known_normal:
        return replace(model, reference=reference)
    prints, first = np.unique(
        np.r_[fingerprints(reference.counts), model.fitted_fingerprints], return_index=True
    )
    groups = np.r_[reference.groups, model.fitted_groups][first]
    return replace(model, reference=reference, fitted_fingerprints=prints, fitted_groups=groups)


def _own_neighbours(vectors: np.ndarray, groups: np.ndarray) -> Neighbours:
    return NormalVectors(vectors, groups).neighbours(vectors[:COMPARED], groups[:COMPARED], 5)


def with_true_vectors(model: Model, encoder: Encoder, progress: Progress) -> Model:
    """Format 2 had most long texts' vectors from their key words. Their excerpts are read in their place.

    Whatever was measured on the old vectors is moved and scaled to the new, so thresholds flag about as many.
    """
    if not model.skimmed or (old := model.reference.vectors) is None:
        return model
    encoded = encode_all(encoder, model.excerpts[:COMPARED], progress)
    new = np.concatenate(
        [encoded.vectors, encoder.embed(model.excerpts[COMPARED:], progress).reshape(-1, model.width)]
    )
    before, after = (_own_neighbours(vectors, model.reference.groups) for vectors in (old, new))
    blend, weights = model.ranker.blend, dict(model.ranker.blend.weights)
    offset = blend.offset
    for (name, was), now in zip(by_meaning(before).items(), by_meaning(after).values(), strict=True):
        weights[name] *= robust_spread(was) / max(robust_spread(now), 1e-6)
        offset += float(weights[name] * np.median(now) - blend.weights[name] * np.median(was))

    learnt = dict(model.learnt)
    if groups := learnt.get("group", {}).get("groups"):
        shifts = (new - old).mean(axis=0) @ learnt["group"]["weights.meaning"]
        moved = [one | {"boundary": one["boundary"] + float(shifts[one["column"]])} for one in groups]
        learnt["group"] = learnt["group"] | {"groups": moved}
    calibration = replace(
        model.calibration,
        neighbours=model.calibration.neighbours + np.median(after.distance(5) - before.distance(5)),
        distances=read_contexts(model.network, encoded)[0],
    )
    return replace(
        model,
        reference=replace(model.reference, vectors=new),
        ranker=replace(model.ranker, blend=replace(blend, weights=weights, offset=offset)),
        learnt=learnt,
        calibration=calibration,
        skimmed=False,
    )
