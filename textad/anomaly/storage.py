"""Models and findings on disk: one safetensors file each, and nothing that can run.

A model file holds its arrays as tensors, and the rest as UTF-8 JSON in the byte tensor "details". The
metadata has "textad": "detector" and the format version, and from format 2 a checksum of every tensor.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from scipy.sparse import csr_array

import textad.encoders.devices  # noqa: F401 (its notes must be known to be restored)
from textad import notes
from textad.anomaly.cvdd.themes import Theme
from textad.anomaly.findings.evidence import Cause
from textad.anomaly.findings.finders import FINDERS
from textad.anomaly.findings.finding import Finder, Finding, Found
from textad.anomaly.findings.inputs import Texts
from textad.anomaly.findings.judging import Judging
from textad.anomaly.model import Model, Scores
from textad.anomaly.passes.screen import Screen
from textad.anomaly.preparing import terms
from textad.anomaly.preparing.blocks import Blocks
from textad.anomaly.preparing.templates import Templates
from textad.anomaly.preparing.trimming import Trimming
from textad.anomaly.ranking.blend import Blend
from textad.anomaly.ranking.cutoff import check_rate
from textad.anomaly.ranking.neighbours import Reference
from textad.anomaly.ranking.rare_lines import LineCounts
from textad.anomaly.ranking.signal import Signal
from textad.anomaly.ranking.signals import SIGNALS
from textad.anomaly.same_encoder import PROBES
from textad.anomaly.scored import Scored
from textad.anomaly.settings import CorpusSettings
from textad.encoders.vectors.word_vectors import WordTable
from textad.errors import StorageError
from textad.files import replacing
from textad.migrations import detector as migration
from textad.migrations import scored as scored_migration
from textad.text.content_words import WordFilter
from textad.text.words import SPLITTINGS, Splitting
from textad.version import __version__

FORMATS = {"detector": migration.FORMAT, "findings": scored_migration.FORMAT}

Part = TypeVar("Part", Signal, Splitting, Finder)


def _checksum(tensors: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256()
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype.name} {tensor.shape}".encode())
        digest.update(tensor.data)
    return digest.hexdigest()


def _write(path: Path, content: str, arrays: dict[str, np.ndarray | None]) -> None:
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items() if array is not None}
    metadata = {"textad": content, "format": str(FORMATS[content]), "sha256": _checksum(tensors)}
    with replacing(path) as temporary:
        temporary.write_bytes(save(tensors, metadata))


@contextmanager
def _reading(path: Path, content: str, name: str) -> Iterator[tuple[dict[str, np.ndarray], int]]:
    """The file's arrays and its format. Keep the block to unpacking them: what fails in it is the file's fault."""
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if metadata.get("textad") != content:
                raise ValueError("another kind of file")
            if (format := int(metadata["format"])) > FORMATS[content]:
                raise StorageError(
                    f"{name} was saved by a newer textad (format {format}; this one reads up to "
                    f"{FORMATS[content]}). Upgrade textad to open it."
                )
            arrays = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 (not a dict)
        if (format > 1 or "sha256" in metadata) and metadata["sha256"] != _checksum(arrays):
            raise StorageError(
                f"{name} is damaged: its contents don't match its checksum. Use another copy, or save it again."
            )
        yield arrays, format
    except FileNotFoundError as error:
        raise StorageError(f"There is no file {path}. Check the path.") from error
    except (SafetensorError, OSError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise StorageError(f"{name} is damaged or is not a textad {content} file. Save it again.") from error


def _under(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _record(part: Signal | Splitting | Finder) -> dict[str, Any]:
    return {"name": part.name, "version": part.version}


def _recorded(known: Iterable[Part], record: dict[str, Any], file_name: str) -> Part:
    for part in known:
        if (part.name, part.version) == (record["name"], record["version"]):
            return part
    raise StorageError(
        f"{file_name} needs version {record['version']} of “{record['name']}”, which this textad doesn't have. "
        "Upgrade textad to open it."
    )


def _as_bytes(details: dict[str, Any]) -> np.ndarray:
    return np.frombuffer(json.dumps(details).encode(), np.uint8)


def _learnt(model: Model, arrays: bool) -> dict[Finder, dict[str, Any]]:
    """Only the arrays that each finder learnt, or only the rest."""
    return {
        finder: {name: value for name, value in learnt.items() if isinstance(value, np.ndarray) == arrays}
        for finder, learnt in model.judging.learnt.items()
    }


def _blend_details(blend: Blend) -> dict[str, Any]:
    return {
        "signals": [_record(signal) | {"weight": blend.weights[signal.name]} for signal in blend.signals],
        "blend": {"brevity": blend.brevity, "offset": blend.offset},
    }


def _blend(details: dict[str, Any], file_name: str) -> Blend:
    return Blend(
        tuple(_recorded(SIGNALS, record, file_name) for record in details["signals"]),
        {record["name"]: float(record["weight"]) for record in details["signals"]},
        **details["blend"],
    )


def _reference_arrays(prefix: str, reference: Reference) -> dict[str, np.ndarray | None]:
    counts = reference.counts
    arrays = {"counts": counts.data, "columns": counts.indices, "starts": counts.indptr}
    arrays |= {"vectors": reference.vectors, "groups": reference.groups}
    return {prefix + name: array for name, array in arrays.items()}


def _reference(stored: dict[str, np.ndarray], word_filter: WordFilter) -> Reference:
    counts = csr_array(
        (stored["counts"], stored["columns"], stored["starts"]), shape=(len(stored["groups"]), terms.COLUMNS)
    )
    counts.check_format(full_check=True)
    return Reference(stored.get("vectors"), counts, stored["groups"], word_filter)


def save_model(model: Model, path: Path) -> None:
    """People pass the file on, so it gets no passage of the fitted texts."""
    details = {
        "version": __version__,
        "settings": asdict(model.settings),
        "tokens": model.tokens,
        "encoder_digest": model.encoder_digest,
        "bare_encoder": model.bare_encoder,
        "language": model.word_filter.language,
        "splitting": _record(model.word_filter.splitting),
        "stop_list": model.word_filter.stop_list,
        "words": model.word_table.words if model.word_table else None,
        "losses": model.losses,
        "themes": [asdict(theme) for theme in model.themes],
        "probes": {text: vector.tolist() for text, vector in model.probes.items() if text in PROBES},
        **_blend_details(model.blend),
        "screen": model.screen and _blend_details(model.screen.blend) | {"line": model.screen.line},
        "blocks": asdict(model.trimming.blocks),
        "templates": asdict(model.trimming.templates),
        "finders": [_record(finder) | {"learnt": values} for finder, values in _learnt(model, False).items()],
        "typical": {"centre": model.judging.centre, "spread": model.judging.spread},
        "known_normal": model.known_normal,
        "false_alarm_rate": model.false_alarm_rate,
        "notes": notes.stored(model.notes),
    }
    arrays = {
        "details": _as_bytes(details),
        "word_vectors": model.word_table.vectors if model.word_table else None,
        **_reference_arrays("reference.", model.reference),
        **(_reference_arrays("screen.", model.screen.reference) if model.screen else {}),
        "boundary": model.boundary,
        "fitted_fingerprints": model.fitted_fingerprints,
        "fitted_groups": model.fitted_groups,
    }
    arrays |= {f"network.{name}": array for name, array in model.network.items()}
    arrays |= {f"calibration.{name}": array for name, array in vars(model.calibration).items()}
    if model.line_counts:
        arrays |= {f"lines.{name}": array for name, array in vars(model.line_counts).items()}
    for finder, learnt in _learnt(model, True).items():
        arrays |= {f"finders.{finder.name}.{name}": array for name, array in learnt.items()}
    _write(path, "detector", arrays)


def _check(model: Model) -> None:
    """A file from elsewhere must fail here, not deep inside sparse-matrix code."""
    contexts, width = model.network["contexts"].shape
    vectors, lines, screen = model.reference.vectors, model.line_counts, model.screen
    agree = (
        model.network["w1"].shape == (width, len(model.network["w2"])),
        model.network["w2"].shape[1] == contexts == len(model.themes) == model.calibration.distances.shape[1],
        len(model.reference) > 0 and len(model.excerpts) in (0, len(model.reference)),
        all(vector.shape == (width,) for vector in model.probes.values()),
        vectors is None or vectors.shape == (len(model.reference), width),
        model.word_table is None or model.word_table.vectors.shape == (len(model.word_table.words), width),
        model.boundary.shape == (width + 1,)
        if model.boundary is not None
        else model.settings.method != "ocsvm",
        len(model.blend.signals) > 0,
        all(signal.weight_for(words_only=vectors is None) for signal in model.blend.signals),
        len(model.fitted_groups) == len(model.fitted_fingerprints),
        len(model.calibration.auto) > 0 and model.tokens > 0,
        lines is None or (lines.fingerprints.shape == lines.lines.shape and lines.lines.min() > 0),
        model.judging.spread > 0,
        screen is None or getattr(screen.reference.vectors, "shape", None) == (len(screen.reference), width),
    )
    if not all(agree):
        raise ValueError("the parts don't fit together")
    probe = Texts(["a text"], np.zeros((1, width)), terms.term_counts(["a text"]), "en", lines is not None)
    model.judging.evidence(probe)
    if model.false_alarm_rate is not None:
        check_rate(model.false_alarm_rate)


def load_model(path: Path, name: str | None = None) -> Model:
    """`name` is what messages call the file."""
    name = name or path.name
    with _reading(path, "detector", name) as (arrays, format):
        details = migration.upgraded(json.loads(arrays["details"].tobytes()), arrays, format)
        settings = CorpusSettings(**details["settings"])
        word_filter = WordFilter(
            details["language"],
            settings.cleaning == "paper",
            _recorded(SPLITTINGS, details["splitting"], name),
            tuple(details["stop_list"] or ()),
        )
        trimming = Trimming(
            msgspec.convert(details["blocks"], Blocks),
            msgspec.convert(details["templates"], Templates),
            settings.ignore,
        )
        learnt = {
            _recorded(FINDERS, record, name): record["learnt"] | _under(f"finders.{record['name']}.", arrays)
            for record in details["finders"]
        }
        screen = details["screen"]
        model = Model(
            settings=settings,
            encoder_digest=details["encoder_digest"],
            probes={text: np.array(vector, np.float32) for text, vector in details["probes"].items()},
            bare_encoder=bool(details["bare_encoder"]),
            tokens=int(details["tokens"]),
            screen=screen
            and Screen(
                _reference(_under("screen.", arrays), word_filter),
                _blend(screen, name),
                float(screen["line"]),
            ),
            word_table=None
            if details["words"] is None
            else WordTable(details["words"], arrays["word_vectors"]),
            network={part: arrays[f"network.{part}"] for part in ("w1", "w2", "contexts")},
            losses=tuple(details["losses"]),
            themes=tuple(
                Theme(**theme | {"words": tuple(theme["words"]), "weights": tuple(theme["weights"])})
                for theme in details["themes"]
            ),
            reference=_reference(_under("reference.", arrays), word_filter),
            excerpts=tuple(details.get("excerpts", ())),
            trimming=trimming,
            blend=_blend(details, name),
            line_counts=LineCounts(**_under("lines.", arrays)) if trimming.templates.patterns else None,
            judging=Judging(learnt, **details["typical"]),
            boundary=arrays.get("boundary"),
            known_normal=details["known_normal"],
            fitted_fingerprints=arrays["fitted_fingerprints"],
            fitted_groups=arrays["fitted_groups"],
            calibration=Scores(**_under("calibration.", arrays)),
            false_alarm_rate=details["false_alarm_rate"],
            notes=notes.restored(details["notes"]),
        )
        _check(model)
        return model


_ARRAYS = [field.name for field in fields(Scored) if field.type is np.ndarray]


def save_scored(scored: Scored, path: Path) -> None:
    findings = scored.found.findings
    details = {
        "causes": [asdict(cause) for cause in scored.causes],
        "findings": [
            {name: value for name, value in vars(one).items() if name != "rows"} for one in findings
        ],
        "checks": [_record(finder) for finder in scored.found.checks],
        "notes": notes.stored(scored.found.notes),
    }
    arrays = {name: getattr(scored, name) for name in _ARRAYS} | {"details": _as_bytes(details)}
    arrays |= {f"scores.{name}": array for name, array in vars(scored.scores).items()}
    _write(path, "findings", arrays | {f"rows.{finding.key}": finding.rows for finding in findings})


def load_scored(path: Path) -> Scored:
    with _reading(path, "findings", path.name) as (arrays, format):
        if format == 1:
            arrays, details = scored_migration.from_1(arrays)
        else:
            details = json.loads(arrays["details"].tobytes())
        return Scored(
            Scores(**_under("scores.", arrays)),
            **{name: arrays[name] for name in _ARRAYS},
            causes=tuple(Cause(**cause) for cause in details["causes"]),
            found=Found(
                tuple(Finding(**one, rows=arrays[f"rows.{one['key']}"]) for one in details["findings"]),
                tuple(_recorded(FINDERS, record, path.name) for record in details["checks"]),
                notes.restored(details["notes"]),
            ),
        )
