"""The labelled data sets of the CVDD paper, fetched by name or read from a folder."""

import zlib
from pathlib import Path
from tarfile import TarError
from zipfile import BadZipFile

import numpy as np

from textad.downloads import downloaded
from textad.errors import InputError
from textad.evaluation.dataset_files import read_files
from textad.evaluation.dataset_layouts import LAYOUTS
from textad.evaluation.labelled_corpus import LabelledCorpus, from_corpus, stratified_split
from textad.home import home
from textad.progress import Progress, silent

__all__ = ["DATASETS", "LabelledCorpus", "from_corpus", "load_dataset"]

DATASETS = ("newsgroups", "reuters", "imdb")
_TABLES = {"newsgroups": "newsgroups.parquet", "reuters": "reuters.parquet", "imdb": "movie_reviews.parquet"}


def _from_table(name: str, path: Path) -> LabelledCorpus:
    import pyarrow
    import pyarrow.parquet

    columns = ["text", "label"] if name == "imdb" else ["text", "label", "split"]
    try:
        table = pyarrow.parquet.read_table(path, columns=columns)
        texts, labels, *splits = (
            table[column].cast("string").fill_null("").to_pylist() for column in columns
        )
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(
            f"{path} can't be read. It must be a Parquet file with the columns {', '.join(columns)}."
        ) from error
    if name == "imdb":  # other reviews than the paper's, which come with no split
        return LabelledCorpus("Movie reviews", texts, labels, stratified_split(labels))
    return LabelledCorpus(LAYOUTS[name].title, texts, labels, np.array(splits[0]) == "test", name)


def _from_original(name: str, source: Path, progress: Progress) -> LabelledCorpus:
    layout = LAYOUTS[name]
    try:
        examples = list(layout.examples(read_files(source, layout, progress)))
    except KeyError as error:
        raise InputError(f"{source} lacks the file {error}. Get it again from {layout.url}") from error
    except (OSError, EOFError, zlib.error, TarError, BadZipFile) as error:
        raise InputError(f"{source} is damaged or can't be read. Get it again from {layout.url}") from error
    if len({example.is_test for example in examples}) < 2:
        raise InputError(
            f"{source} doesn't hold the training and test texts of {layout.title}. Give a folder with "
            f"{layout.archive} (from {layout.url}), its unpacked files, or {_TABLES[name]}."
        )
    texts, labels, is_test = zip(*examples, strict=True)
    return LabelledCorpus(layout.title, list(texts), list(labels), np.array(is_test), name)


def load_dataset(name: str, folder: Path | None = None, progress: Progress = silent) -> LabelledCorpus:
    """With no `folder`, the data set is downloaded on first use."""
    if name not in DATASETS:
        raise InputError(f"There is no data set called {name!r}. Choose from {', '.join(DATASETS)}.")
    layout = LAYOUTS[name]
    if folder is None:
        archive = home() / "datasets" / layout.archive
        with downloaded(layout.url, archive, progress):
            return _from_original(name, archive, progress)
    folder = folder.expanduser()
    if not folder.exists():
        raise InputError(
            f"There is no folder {folder}. Check the path, or give none to download the data set."
        )
    choices = (folder / layout.archive, folder / layout.root, folder / _TABLES[name], folder)
    source = next(choice for choice in choices if choice.exists())
    if source.suffix == ".parquet":
        return _from_table(name, source)
    return _from_original(name, source, progress)
