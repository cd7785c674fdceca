"""Which documents are one student's, by the folders that they came in."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

import numpy as np

_USUAL_FILES = 3  # in a student's folder; fuller ones are classes or assignments
# Moodle gives a student's files and typed text a folder each.
_MOODLE = re.compile(r"_assignsubmission_\w*$")


def students_of(names: Sequence[str]) -> np.ndarray:
    """A number for each document. Documents share one only if the class has a folder for each student."""
    paths = [tuple(_MOODLE.sub("", folder) for folder in name.split("/")[:-1]) for name in names]
    for depth in range(1, max(map(len, paths), default=0) + 1):
        folders = [path[:depth] if len(path) >= depth else None for path in paths]
        sizes = Counter(filter(None, folders))
        # The size of a typical file's folder, so that a few stray folders beside two classes decide nothing.
        usual = median(sizes[folder] for folder in folders if folder)
        if usual <= min(_USUAL_FILES, len(sizes)) and len(sizes) > 1 and 2 * sizes.total() > len(names):
            first = {folder: number for number, folder in enumerate(folders) if folder}
            return np.array([first[folder] if folder else number for number, folder in enumerate(folders)])
    return np.arange(len(names))
