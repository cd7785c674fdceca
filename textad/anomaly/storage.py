"""Models and findings on disk: one safetensors file each, and nothing that can run.

A model file holds its arrays as tensors, and the rest as UTF-8 JSON in the byte tensor "details". The
metadata has "textad": "detector" and the format version, and a checksum of every tensor.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from scipy.sparse import csr_array

import textad.encoders.devices  # noqa: F401 (its notes must be known to be restored)
from textad import notes
from textad.anomaly import migrations
from textad.anomaly.findings.evidence import Cause
from textad.anomaly.findings.finders import FINDERS, finders_for
from textad.anomaly.findings.finding import Finding, Found
from textad.anomaly.findings.inputs import Texts
from textad.anomaly.findings.raising import judge
from textad.anomaly.model import Model, Scores, Screen
from textad.anomaly.neighbours.nearest import NormalVectors
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.preparing import terms
from textad.anomaly.preparing.blocks import Blocks
from textad.anomaly.preparing.templates import Templates
from textad.anomaly.preparing.trimming import Trimming
from textad.anomaly.ranking.cutoff import check_rate
from textad.anomaly.ranking.logs import LogRanker
from textad.anomaly.ranking.ranker import Ranker
from textad.anomaly.ranking.signals import SIGNALS
from textad.anomaly.scored import Scored
from textad.anomaly.search.features import Direction, Scaling
from textad.anomaly.search.tags import LearntTags, guessed_values
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.themes.communities import Membership
from textad.anomaly.themes.theme import Theme
from textad.encoders.same_encoder import PROBES
from textad.encoders.student import Student
from textad.encoders.vectors.word_vectors import WordTable
from textad.errors import StorageError
from textad.files import replacing
from textad.migrations import detector as migration
from textad.migrations import scored as scored_migration
from textad.text.content_words import WordFilter
from textad.version import __version__

FORMATS = {"detector": migration.FORMAT, "findings": scored_migration.FORMAT}

_PLAIN = (
    "encoder_digest",
    "passage_length",
    "tokens",
    "opening",
    "known_normal",
    "false_alarm_rate",
    "skimmed",
)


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
        if migration.checksum_of(metadata, format) not in (None, _checksum(arrays)):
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


def _as_bytes(details: dict[str, Any]) -> np.ndarray:
    return np.frombuffer(json.dumps(details).encode(), np.uint8)


def _prefixed(prefix: str, arrays: Mapping[str, Any]) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in arrays.items() if isinstance(array, np.ndarray)}


def _ranker_details(ranker: Ranker) -> dict[str, Any]:
    return {"blend": asdict(ranker.blend), "passages": ranker.passages and asdict(ranker.passages)}


def save_model(model: Model, path: Path) -> None:
    """People pass the file on, so it gets no passage of the fitted texts."""
    screen, reference = model.screen, model.reference
    learnt_tags = [tags for tags in model.tags if tags.directions]
    details = {
        "version": __version__,
        "settings": asdict(model.settings),
        **{name: getattr(model, name) for name in _PLAIN},
        "language": model.word_filter.language,
        "stop_list": model.word_filter.stop_list,
        "words": model.word_table.words if model.word_table else None,
        "losses": model.losses,
        "themes": [asdict(theme) for theme in model.themes],
        "probes": {text: vector.tolist() for text, vector in model.probes.items() if text in PROBES},
        "ranker": _ranker_details(model.ranker),
        "screen": screen and {"ranker": _ranker_details(screen.ranker), "threshold": screen.threshold},
        "tags": [{name: one.offset for name, one in tags.directions.items()} for tags in learnt_tags],
        "suspects": reference.suspects,
        "blocks": asdict(model.trimming.blocks),
        "addressees": model.trimming.addressees,
        "templates": asdict(model.trimming.templates),
        "learnt": {
            finder: {name: value for name, value in learnt.items() if not isinstance(value, np.ndarray)}
            for finder, learnt in model.learnt.items()
        },
        "notes": notes.stored(model.notes),
    }
    counts = {
        "counts": reference.counts.data,
        "columns": reference.counts.indices,
        "starts": reference.counts.indptr,
    }
    arrays = {
        "details": _as_bytes(details),
        "word_vectors": model.word_table.vectors if model.word_table else None,
        "boundary": model.boundary,
        "fitted_fingerprints": model.fitted_fingerprints,
        "fitted_groups": model.fitted_groups,
    }
    parts: dict[str, Mapping[str, Any]] = {
        "reference": counts | {"vectors": reference.vectors, "groups": reference.groups},
        "network": model.network,
        "calibration": vars(model.calibration),
        "lines": vars(model.ranker),
        "membership": vars(model.membership) if model.membership else {},
        **(
            {"screen": vars(screen), "student": vars(screen.student), "normal": vars(screen.normal)}
            if screen
            else {}
        ),
        **{f"finders.{finder}": learnt for finder, learnt in model.learnt.items()},
    }
    for number, tags in enumerate(learnt_tags):
        parts[f"tags.{number}.scaling"] = vars(tags.scaling)
        parts |= {f"tags.{number}.{at}": vars(one) for at, one in enumerate(tags.directions.values())}
    for prefix, part in parts.items():
        arrays |= _prefixed(prefix, part)
    _write(path, "detector", arrays)


def _check_screen(screen: Screen, width: int, contexts: int) -> bool:
    student = screen.student
    return (
        screen.normal.vectors.shape == (len(screen.normal.groups), width)
        and screen.estimates.shape == (width + 1, contexts + 1)
        and student.by_piece.shape == (len(student.pieces), width)
        and student.held_out.shape == (len(student.examples), width)
        and (student.by_embedding.shape[1], len(student.centre)) == (width, width + 1)
    )


def _check(model: Model) -> None:
    """A file from elsewhere must fail here, not deep inside sparse-matrix code."""
    contexts, width = model.network["contexts"].shape
    vectors, ranker, screen, members = model.reference.vectors, model.ranker, model.screen, model.membership
    usable = {signal.name for signal in SIGNALS if vectors is not None or signal.weights.words}
    agree = (
        model.network["w1"].shape == (width, len(model.network["w2"])),
        model.network["w2"].shape[1] == contexts == len(model.themes) == model.calibration.distances.shape[1],
        len(model.reference) > model.reference.suspects >= 0
        and len(model.excerpts) in (0, len(model.reference)),
        all(vector.shape == (width,) for vector in model.probes.values()),
        vectors is None or vectors.shape == (len(model.reference), width),
        model.word_table is None or model.word_table.vectors.shape == (len(model.word_table.words), width),
        model.boundary.shape == (width + 1,)
        if model.boundary is not None
        else model.settings.method != "ocsvm",
        all(
            set() < one.blend.weights.keys() <= usable
            for one in (ranker, screen.ranker if screen else ranker)
        ),
        len(model.fitted_groups) == len(model.fitted_fingerprints),
        len(model.calibration.auto) > 0 and model.tokens > 0 and model.passage_length >= 100,
        members is None
        or (members.themes.shape, members.reach.shape) == ((len(model.reference),), (contexts,)),
        members is None or -1 <= members.themes.min() <= members.themes.max() < contexts,
        model.opening is None or model.opening > 0,
        not isinstance(ranker, LogRanker)
        or (ranker.fingerprints.shape == ranker.lines.shape and ranker.lines.min() > 0),
        screen is None or (vectors is not None and _check_screen(screen, width, contexts)),
    )
    if not all(agree):
        raise ValueError("the parts don't fit together")
    probe = Texts(["a text"], np.zeros((1, width)), terms.term_counts(["a text"]), "en")
    judge(finders_for(ranker), model.learnt, probe)
    guessed_values(model.tags, probe.texts, probe.vectors, np.zeros(1))
    if model.false_alarm_rate is not None:
        check_rate(model.false_alarm_rate)


def _reference(stored: dict[str, np.ndarray], word_filter: WordFilter, suspects: int) -> Reference:
    counts = csr_array(
        (stored["counts"], stored["columns"], stored["starts"]), shape=(len(stored["groups"]), terms.COLUMNS)
    )
    counts.check_format(full_check=True)
    return Reference(stored.get("vectors"), counts, stored["groups"], word_filter, suspects)


def _screen(details: dict[str, Any], arrays: dict[str, np.ndarray]) -> Screen:
    return Screen(
        Student(**_under("student.", arrays)),
        msgspec.convert(details["ranker"], Ranker),
        msgspec.convert(details["threshold"], float | None),
        NormalVectors(**_under("normal.", arrays)),
        arrays["screen.estimates"],
    )


def _tags(offsets: dict[str, float], arrays: dict[str, np.ndarray]) -> LearntTags:
    directions = {
        name: Direction(**_under(f"{at}.", arrays), offset=float(offset))
        for at, (name, offset) in enumerate(dict(offsets).items())
    }
    return LearntTags(Scaling(**_under("scaling.", arrays)), directions)


def load_model(path: Path, name: str | None = None) -> Model:
    """`name` is what messages call the file."""
    with _reading(path, "detector", name or path.name) as (arrays, format):
        details = migration.upgraded(json.loads(arrays["details"].tobytes()), arrays, format)
        settings, ranker = CorpusSettings(**details["settings"]), msgspec.convert(details["ranker"], Ranker)
        word_filter = WordFilter(
            details["language"], settings.cleaning == "paper", tuple(details["stop_list"] or ())
        )
        blocks, templates = (
            msgspec.convert(details["blocks"], Blocks),
            msgspec.convert(details["templates"], Templates),
        )
        model = Model(
            settings=settings,
            **{name: details[name] for name in _PLAIN},
            probes={text: np.array(vector, np.float32) for text, vector in details["probes"].items()},
            screen=details["screen"] and _screen(details["screen"], arrays),
            word_table=None
            if details["words"] is None
            else WordTable(details["words"], arrays["word_vectors"]),
            network={part: arrays[f"network.{part}"] for part in ("w1", "w2", "contexts")},
            losses=tuple(details["losses"]),
            themes=msgspec.convert(details["themes"], tuple[Theme, ...]),
            membership=Membership(**members) if (members := _under("membership.", arrays)) else None,
            reference=_reference(_under("reference.", arrays), word_filter, details["suspects"]),
            excerpts=tuple(details.get("excerpts", ())),
            trimming=Trimming(blocks, templates, settings.ignore, bool(details["addressees"])),
            ranker=LogRanker(ranker.blend, ranker.passages, **lines)
            if (lines := _under("lines.", arrays))
            else ranker,
            learnt={
                name: dict(learnt) | _under(f"finders.{name}.", arrays)
                for name, learnt in dict(details["learnt"]).items()
            },
            boundary=arrays.get("boundary"),
            fitted_fingerprints=arrays["fitted_fingerprints"],
            fitted_groups=arrays["fitted_groups"],
            calibration=Scores(**_under("calibration.", arrays)),
            notes=notes.restored(details["notes"]),
            tags=tuple(_tags(one, _under(f"tags.{at}.", arrays)) for at, one in enumerate(details["tags"])),
        )
        _check(model)
        return migrations.with_todays_words(model, details)


_ARRAYS = [field.name for field in fields(Scored) if field.type is np.ndarray]


def save_scored(scored: Scored, path: Path) -> None:
    findings = scored.found.findings
    details = {
        "causes": [asdict(cause) for cause in scored.causes],
        "findings": [
            {name: value for name, value in vars(one).items() if name != "rows"} for one in findings
        ],
        "checks": [finder.name for finder in scored.found.checks],
        "notes": notes.stored(scored.found.notes),
    }
    arrays = {name: getattr(scored, name) for name in _ARRAYS} | {"details": _as_bytes(details)}
    arrays |= {f"scores.{name}": array for name, array in vars(scored.scores).items()}
    _write(path, "findings", arrays | {f"rows.{finding.key}": finding.rows for finding in findings})


def load_scored(path: Path) -> Scored:
    with _reading(path, "findings", path.name) as (arrays, format):
        arrays, details = scored_migration.upgraded(arrays, format)
        return Scored(
            Scores(**_under("scores.", arrays)),
            **{name: arrays[name] for name in _ARRAYS},
            causes=tuple(Cause(**cause) for cause in details["causes"]),
            found=Found(
                tuple(Finding(**one, rows=arrays[f"rows.{one['key']}"]) for one in details["findings"]),
                tuple(FINDERS[name] for name in details["checks"]),
                notes.restored(details["notes"]),
            ),
        )
