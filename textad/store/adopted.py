"""Thresholds that a person took over from an evaluation, by lens and encoder."""

import json

from textad.breach.analysis import BreachSettings
from textad.files import write_json
from textad.store.workspace import Workspace

FILE = "thresholds.json"


def _read(workspace: Workspace) -> dict[str, float]:
    try:
        return {key: float(value) for key, value in json.loads((workspace.root / FILE).read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _key(settings: BreachSettings) -> str:
    return f"{settings.lens} {settings.encoder}"


def adopted_threshold(workspace: Workspace, settings: BreachSettings) -> float | None:
    return _read(workspace).get(_key(settings))


def adopt_threshold(workspace: Workspace, settings: BreachSettings, threshold: float | None) -> None:
    """None goes back to the calibrated default."""
    others = {key: value for key, value in _read(workspace).items() if key != _key(settings)}
    write_json(workspace.root / FILE, others if threshold is None else others | {_key(settings): threshold})
