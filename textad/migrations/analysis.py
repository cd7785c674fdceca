"""A document's analysis: its description, `analysis.json`, and its arrays."""

from typing import Any

import numpy as np

_NO_STYLE_MODEL, _NO_ENCODER = "document.style_model_not_downloaded", "document.encoder_not_downloaded"
_IDENTICAL, _TOO_SHORT = "document.identical_sentences", "document.too_short"
# Every note that format 1 could hold, with its kind and values.
_NOTES: dict[str, tuple[str, dict[str, int]]] = {
    "The style model could not be downloaded, so style is judged only by function words, punctuation, "
    "lengths and letter patterns. That has its own calibration and finds fewer changes.": (
        _NO_STYLE_MODEL,
        {},
    ),
    "The encoder could not be downloaded, so subjects are compared by shared words.": (_NO_ENCODER, {}),
    "In a document this long, short passages are often missed, and the false-alarm rate is less certain: "
    "it was measured on twelve books.": ("document.long", {}),
    "This does not look like English prose, the only kind the thresholds were calibrated on. "
    "The false-alarm rate is unknown.": ("document.not_english", {}),
    "Every sentence is the same.": (_IDENTICAL, {}),
    "Comparing styles needs 300 words in 8 or more sentences, not counting what is left out.": (
        _TOO_SHORT,
        {"sentences": 8, "words": 300},
    ),
    "This lens needs at least 6 sentences.": (_TOO_SHORT, {"sentences": 6, "words": 0}),
    "This lens needs at least 3 sentences.": (_TOO_SHORT, {"sentences": 3, "words": 0}),
}


def _made_with(settings: dict[str, Any], kinds: set[str]) -> dict[str, Any]:
    """Format 1 kept only the settings, but each departure from them left a note."""
    made_with: dict[str, Any] = {"lens_version": 1, "encoder": None, "features": {}, "style_models": []}
    if kinds & {_IDENTICAL, _TOO_SHORT}:
        return made_with
    made_with["encoder"] = "corpus" if _NO_ENCODER in kinds else settings["encoder"]
    if settings["lens"] != "outliers":
        made_with["features"]["surface"] = 1
        if settings["encoder"] != "corpus" and _NO_STYLE_MODEL not in kinds:
            made_with["features"]["states"] = 1
            made_with["style_models"].append("FacebookAI/roberta-base")
    return made_with


def _from_format_1(description: dict[str, Any]) -> dict[str, Any]:
    notes = [_NOTES.get(text, ("verbatim", {"text": text})) for text in description["notes"]]
    return {name: value for name, value in description.items() if name != "offline"} | {
        "format_version": 2,
        "notes": [{"kind": kind, "values": values} for kind, values in notes],
        "made_with": _made_with(description["settings"], {kind for kind, _ in notes}),
    }


def upgraded(
    description: dict[str, Any], arrays: dict[str, np.ndarray]
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    if description["format_version"] == 1:
        description = _from_format_1(description)
    if description["format_version"] == 2:
        # How much its lens finds was not measured, and today's rates are not that lens's.
        arrays = arrays | {"found": np.zeros((3, 0))}
    if description["format_version"] <= 3:
        description = description | {"unattributed": []}  # what was left out was not scored
    return description, arrays
