"""Models and findings on disk: one safetensors file each, and nothing that can run.

A model file holds its arrays as tensors, and the rest as UTF-8 JSON in the byte tensor "details". The
metadata has "textad": "detector" and the format version.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from scipy.sparse import csr_array

from textad.anomaly.cvdd.themes import Theme
from textad.anomaly.model import Model, Scores
from textad.anomaly.preparing import terms
from textad.anomaly.ranking.blend import Blend
from textad.anomaly.ranking.neighbours import MEASURES, Reference
from textad.anomaly.scored import Scored
from textad.anomaly.settings import CorpusSettings
from textad.encoders.vectors.word_vectors import WordTable
from textad.errors import StorageError
from textad.files import replacing
from textad.version import __version__

FORMAT = 1


def _write(path: Path, content: str, arrays: dict[str, np.ndarray | None]) -> None:
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items() if array is not None}
    with replacing(path) as temporary:
        temporary.write_bytes(save(tensors, {"textad": content, "format": str(FORMAT)}))


@contextmanager
def _reading(path: Path, content: str, name: str) -> Iterator[dict[str, np.ndarray]]:
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if metadata.get("textad") != content:
                raise ValueError("another kind of file")
            if int(metadata["format"]) > FORMAT:
                raise StorageError(
                    f"{name} was saved by a newer textad (format {metadata['format']}; this one reads up to "
                    f"{FORMAT}). Upgrade textad to open it."
                )
            arrays = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 (not a dict)
        yield arrays
    except FileNotFoundError as error:
        raise StorageError(f"There is no file {path}. Check the path.") from error
    except (SafetensorError, OSError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise StorageError(f"{name} is damaged or is not a textad {content} file. Save it again.") from error


def _under(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def save_model(model: Model, path: Path) -> None:
    details = {
        "version": __version__,
        "settings": asdict(model.settings),
        "tokens": model.tokens,
        "language": model.reference.language,
        "words": model.word_table.words if model.word_table else None,
        "losses": model.losses,
        "themes": [asdict(theme) for theme in model.themes],
        "excerpts": model.excerpts,
        "blend": asdict(model.blend),
        "known_normal": model.known_normal,
        "notes": model.notes,
    }
    arrays = {
        "details": np.frombuffer(json.dumps(details).encode(), np.uint8),
        "word_vectors": model.word_table.vectors if model.word_table else None,
        "reference.vectors": model.reference.vectors,
        "reference.counts": model.reference.counts.data,
        "reference.columns": model.reference.counts.indices,
        "reference.starts": model.reference.counts.indptr,
        "reference.groups": model.reference.groups,
        "boundary": model.boundary,
        "fitted_fingerprints": model.fitted_fingerprints,
        "fitted_groups": model.fitted_groups,
    }
    arrays |= {f"network.{name}": array for name, array in model.network.items()}
    arrays |= {f"calibration.{name}": array for name, array in vars(model.calibration).items()}
    _write(path, "detector", arrays)


def _check(model: Model) -> None:
    """A file from elsewhere must fail here, not deep inside sparse-matrix code."""
    model.reference.counts.check_format(full_check=True)
    contexts, width = model.network["contexts"].shape
    vectors = model.reference.vectors
    agree = (
        model.network["w1"].shape == (width, len(model.network["w2"])),
        model.network["w2"].shape[1] == contexts == len(model.themes) == model.calibration.distances.shape[1],
        len(model.excerpts) == len(model.reference) > 0,
        vectors is None or vectors.shape == (len(model.reference), width),
        model.word_table is None or model.word_table.vectors.shape == (len(model.word_table.words), width),
        model.boundary.shape == (width + 1,)
        if model.boundary is not None
        else model.settings.method != "ocsvm",
        len(model.blend.weights) == len(MEASURES),
        len(model.fitted_groups) == len(model.fitted_fingerprints),
        len(model.calibration.auto) > 0 and model.tokens > 0,
    )
    if not all(agree):
        raise ValueError("the parts don't fit together")


def load_model(path: Path, name: str | None = None) -> Model:
    """`name` is what messages call the file."""
    with _reading(path, "detector", name or path.name) as arrays:
        details = json.loads(arrays["details"].tobytes())
        stored = _under("reference.", arrays)
        counts = csr_array(
            (stored["counts"], stored["columns"], stored["starts"]),
            shape=(len(stored["groups"]), terms.COLUMNS),
        )
        model = Model(
            settings=CorpusSettings(**details["settings"]),
            tokens=int(details["tokens"]),
            word_table=None
            if details["words"] is None
            else WordTable(details["words"], arrays["word_vectors"]),
            network={part: arrays[f"network.{part}"] for part in ("w1", "w2", "contexts")},
            losses=tuple(details["losses"]),
            themes=tuple(
                Theme(**theme | {"words": tuple(theme["words"]), "weights": tuple(theme["weights"])})
                for theme in details["themes"]
            ),
            reference=Reference(stored.get("vectors"), counts, stored["groups"], details["language"]),
            excerpts=tuple(details["excerpts"]),
            blend=Blend(**details["blend"] | {"weights": tuple(details["blend"]["weights"])}),
            boundary=arrays.get("boundary"),
            known_normal=details["known_normal"],
            fitted_fingerprints=arrays["fitted_fingerprints"],
            fitted_groups=arrays["fitted_groups"],
            calibration=Scores(**_under("calibration.", arrays)),
            notes=tuple(details["notes"]),
        )
        _check(model)
        return model


_PLAIN_FIELDS = [field.name for field in fields(Scored) if field.name != "scores"]


def save_scored(scored: Scored, path: Path) -> None:
    arrays = {name: getattr(scored, name) for name in _PLAIN_FIELDS}
    _write(
        path, "findings", arrays | {f"scores.{name}": array for name, array in vars(scored.scores).items()}
    )


def load_scored(path: Path) -> Scored:
    with _reading(path, "findings", path.name) as arrays:
        return Scored(Scores(**_under("scores.", arrays)), **{name: arrays[name] for name in _PLAIN_FIELDS})
