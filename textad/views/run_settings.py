"""What a run was asked to do, in a few words: whatever tells it from the other runs of its data set."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from textad.anomaly.settings import CorpusSettings
from textad.breach.analysis import BreachSettings
from textad.breach.lenses import LENSES
from textad.store.corpus_runs import SET_ASIDE, load_set_aside
from textad.store.data_set import DataSet
from textad.store.request import Request
from textad.views.evaluation_tables import settings_of
from textad.wording import counted

_NAMES = {"contexts": "themes", "time": "dates", "label": "labels", "skip_quoted": "leave out quotations"}


def _unusual(given: Mapping[str, Any], usual: Mapping[str, Any]) -> Iterator[str]:
    for name, value in given.items():
        if (tuple(value) if isinstance(value, list) else value) != usual.get(name):
            if isinstance(value, bool):
                value = "yes" if value else "no"
            shown = (
                ", ".join(value)
                if isinstance(value, list)
                else PurePath(value).name
                if name == "encoder"
                else value
            )
            yield f"{_NAMES.get(name, name.replace('_', ' '))}: {shown}"


def _corpus(request: Request, data_set: DataSet) -> Iterator[str]:
    if "fit" in request.settings:
        yield from list(_unusual(request.settings["fit"], asdict(CorpusSettings()))) or ["default settings"]
    yield from _unusual(request.settings.get("columns", {}), {})
    if request.compared_with:
        yield f"compared with {request.compared_with}"
    if digest := request.inputs.get(SET_ASIDE):
        with suppress(OSError, ValueError):  # its page says that it is damaged
            yield from (
                f"set aside: {one.title}" for one in load_set_aside(data_set.input(SET_ASIDE, digest))
            )


def settings_in_words(request: Request, data_set: DataSet) -> list[str]:
    settings = request.settings
    if request.kind == "corpus":
        return list(_corpus(request, data_set))
    if analyse := settings.get("analyse"):
        lens, usual = LENSES.get(analyse["lens"]), asdict(BreachSettings()) | {"lens": analyse["lens"]}
        return [lens.label if lens else analyse["lens"], *_unusual(analyse, usual)]
    if "protocol" in settings:
        return [f"{name}: {value}" for name, value in settings_of(settings).items()]
    if "candidates" in settings:
        return [f"{counted(len(settings['candidates']), 'pair')} of a lens and an encoder"]
    return []
