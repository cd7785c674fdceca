"""An analysis as a folder: `analysis.json` and `analysis.safetensors`. Loading needs no model."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from textad import notes
from textad.breach.analysis import Analysis, BreachSettings, UnattributedRun
from textad.breach.measuring import MadeWith
from textad.breach.scores import LensScores, ThresholdRange
from textad.encoders import devices  # noqa: F401 (defines notes that an analysis can hold)
from textad.errors import StorageError
from textad.files import replacing, write_json
from textad.migrations.analysis import upgraded
from textad.reading import Document

FORMAT_VERSION = 4
_DESCRIPTION, _ARRAYS = "analysis.json", "analysis.safetensors"


def save_analysis(analysis: Analysis, folder: Path | str) -> None:
    scores = analysis.scores
    arrays = {
        "sentences": np.array(analysis.sentences, np.int64).reshape(-1, 2),
        "vectors": analysis.vectors,
        "subject_vectors": analysis.subject_vectors,
        "statistic": scores.statistic,
        "border_strength": scores.border_strength,
        "false_alarms": scores.false_alarms,
        "found": scores.found,
    }
    with replacing(Path(folder) / _ARRAYS) as temporary:
        temporary.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))
    description = {
        "format_version": FORMAT_VERSION,
        "version": analysis.version,
        "document": analysis.document.stored(),
        "settings": asdict(analysis.settings),
        "skipped": analysis.skipped,
        "unattributed": analysis.unattributed,
        "notes": notes.stored(analysis.notes),
        "made_with": asdict(analysis.made_with),
        "default_threshold": scores.default_threshold,
        "threshold_range": scores.threshold_range,
        "too_short": scores.too_short,
    }
    write_json(Path(folder) / _DESCRIPTION, description)


def _assemble(description: dict[str, Any], arrays: dict[str, np.ndarray]) -> Analysis:
    per_sentence = ("sentences", "vectors", "subject_vectors", "statistic", "border_strength")
    if any(len(arrays[name]) != len(description["skipped"]) for name in per_sentence):
        raise ValueError("the two files are from different documents")
    return Analysis(
        document=Document.restored(description["document"]),
        settings=BreachSettings(**description["settings"]),
        sentences=tuple(map(tuple, arrays["sentences"].tolist())),
        skipped=tuple(description["skipped"]),
        vectors=arrays["vectors"],
        subject_vectors=arrays["subject_vectors"],
        scores=LensScores(
            arrays["statistic"],
            arrays["border_strength"],
            description["default_threshold"],
            ThresholdRange(*description["threshold_range"]),
            arrays["false_alarms"],
            description["too_short"],
            arrays["found"],
        ),
        made_with=MadeWith(**description["made_with"]),
        notes=notes.restored(description["notes"]),
        version=description["version"],
        unattributed=tuple(UnattributedRun(*run) for run in description["unattributed"]),
    )


def load_analysis(folder: Path | str) -> Analysis:
    try:
        description = json.loads((Path(folder) / _DESCRIPTION).read_bytes())
        if description["format_version"] > FORMAT_VERSION:
            raise StorageError(f"The analysis in {folder} is from a newer textad. Upgrade textad to open it.")
        return _assemble(*upgraded(description, load((Path(folder) / _ARRAYS).read_bytes())))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, SafetensorError) as error:
        raise StorageError(
            f"The analysis in {folder} is missing or damaged. Analyse the document again."
        ) from error
