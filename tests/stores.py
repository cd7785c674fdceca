"""Short ways to the store, for tests."""

import json
import os
import shutil
from pathlib import Path

import psutil

from textad.home import home
from textad.store.review import MARK
from textad.store.startup import open_store
from textad.store.workspace import Workspace

FIXTURES = Path(__file__).parent / "fixtures"


def read_marks(run):
    return dict(run.data_set.review.values(MARK))


def set_marks(run, rows, mark):
    run.data_set.review.record(MARK, dict.fromkeys(rows, mark), value=mark)


def worker_of(job):
    return psutil.Process(job.ticket.pid)


def copy_store(fixture, folder=None):
    """With its files' times, which git doesn't keep. Gives what was recorded with it."""
    folder = shutil.copytree(FIXTURES / fixture, folder or home(), dirs_exist_ok=True)
    recorded = json.loads((folder / "recorded.json").read_text(encoding="utf-8"))
    for name, changed in recorded.get("changed", {}).items():
        os.utime(folder / name, (changed, changed))
    return recorded


def upgraded(fixture):
    copy_store(fixture)
    open_store()
    return Workspace.of()


def holding(words, folder=None):
    """The files in which `words` can be read."""
    return [
        path
        for path in (folder or home()).rglob("*")
        if path.is_file() and words.encode() in path.read_bytes()
    ]


def as_from_a_saved_detector(table):
    """That holds no passage, so its reasons name no nearest normal text. Nor has a stream any findings."""
    reasons = table["anomaly_reason"].str.replace(" ?(Nearest normal text|Finding): .*", "", regex=True)
    is_from_a_csv = table["anomaly_reason"].isna().any()
    return table.assign(anomaly_reason=reasons.replace("", None) if is_from_a_csv else reasons)
