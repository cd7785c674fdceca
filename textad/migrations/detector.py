"""Saved detectors: their details, as plain JSON values. Their arrays have not changed."""

from typing import Any

import numpy as np

from textad.hashing import text_hash

Arrays = dict[str, np.ndarray]

# Format 1 kept the blend's weights in this order, with 0 for a signal that was left out.
_SIGNALS_1 = ("closest", "average", "shared words", "rare words", "habits")
_FALLBACK_1 = " Meanwhile the texts are compared by their own words, which is less accurate."


def _note_from_1(text: str) -> dict[str, Any]:
    if text.endswith(_FALLBACK_1):
        return {"kind": "encoder fallback", "values": {"cause": text.removesuffix(_FALLBACK_1)}}
    return {"kind": "verbatim", "values": {"text": text}}


def _from_1(details: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    blend = details["blend"]
    weights = zip(_SIGNALS_1, blend["weights"], strict=True)
    return details | {
        "signals": [{"name": name, "version": 1, "weight": weight} for name, weight in weights if weight],
        "blend": {"brevity": blend["brevity"], "offset": blend["offset"]},
        "letter_pairs": details["language"] == "zh",
        "stop_list": None,  # not recorded: its language's list is looked up, as format 1 did
        "encoder_digest": None,
        "screen": None,
        "false_alarm_rate": None,
        "blocks": {},
        "templates": {},
        # It labels texts, as format 1 did, and raises no score.
        "finders": [{"name": "broken", "version": 1, "learnt": {"finished": False, "rare": []}}],
        "notes": [_note_from_1(text) for text in details["notes"]],
    }


def _with_level(group: dict[str, Any]) -> dict[str, Any]:
    """Format 2 raised every group's texts by its strength, and called it likely from a strength of 1."""
    strength = group["strength"]
    return group | {"level": 1.75 + 10 * (min(strength, 1.2) - 1), "chance": 0.9 if strength >= 1 else 0.4}


def _probes(details: dict[str, Any], arrays: Arrays) -> dict[str, np.ndarray]:
    """Some texts that are stored whole and were read whole, with their vectors."""
    vectors, longest = arrays.get("reference.vectors", ()), 30 if details["screen"] else 300
    whole = [
        (text, vector)
        for text, vector in zip(details["excerpts"], vectors, strict=False)
        if len(text) < 300 and len(text.split()) < longest and vector.any()
    ]
    return dict(whole[:8])


def _reading(details: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    """Today's way to read what it read: a text's opening, or passages of 80 words, or what its excerpts hold."""
    skimmed = details["screen"] is not None
    reading = {"screen": None, "skimmed": skimmed, "passage_length": 10**8, "opening": 1}
    if details["settings"]["read_everything"]:
        return reading | {"passage_length": 450, "opening": None}
    return reading | ({"tokens": 72} if skimmed else {})


def _passage_scale(details: dict[str, Any], arrays: Arrays) -> dict[str, Any] | None:
    """Read in passages, a text scored as its oddest. That score followed the distance to the nearest normal ones."""
    if not details["settings"]["read_everything"] or "reference.vectors" not in arrays:
        return None
    scores, distances = arrays["calibration.auto"], arrays["calibration.neighbours"]
    weight = float(scores.std() / max(distances.std(), 1e-3))
    return {
        "weights": (weight, 0.0),
        "offset": float(weight * distances.mean() - scores.mean()),
        "per_draw": 0.0,
    }


def _from_2(details: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    for finder in details["finders"]:
        if finder["name"] == "group":
            finder["learnt"]["groups"] = list(map(_with_level, finder["learnt"]["groups"]))
    patterns = details["templates"].get("patterns", ())
    weights = {signal["name"]: signal["weight"] for signal in details["signals"]}
    learnt = {finder["name"]: finder["learnt"] for finder in details["finders"]}
    return (
        details
        | _reading(details, arrays)
        | {
            "probes": _probes(details, arrays),
            "ranker": {
                "blend": details["blend"] | {"weights": weights},
                "passages": _passage_scale(details, arrays),
            },
            "learnt": {"broken lines": learnt["broken"]} if patterns else learnt,
            "suspects": 0,
            "addressees": False,
            "tags": [],
            "blocks": {"pieces": [list(map(text_hash, one)) for one in details["blocks"].get("pieces", ())]},
            "templates": {
                "patterns": [text_hash("\n".join(one)) for one in patterns],
                "shapes": [
                    (len(one), [at for at, token in enumerate(one) if token == "*"]) for one in patterns
                ],
            },
        }
    )


_STEPS = {1: _from_1, 2: _from_2}
FORMAT = max(_STEPS) + 1


def checksum_of(metadata: dict[str, str], format: int) -> str | None:
    """Format 1 had none."""
    return metadata["sha256"] if format > 1 else metadata.get("sha256")


def upgraded(details: dict[str, Any], arrays: Arrays, format: int) -> dict[str, Any]:
    for older in range(format, FORMAT):
        details = _STEPS[older](details, arrays)
    return details
