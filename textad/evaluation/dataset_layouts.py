"""How the CVDD paper's three data sets are published, and the classes that it takes from them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

REUTERS_CLASSES = ("earn", "acq", "crude", "trade", "money-fx", "interest", "ship")
NEWSGROUP_PREFIXES = {
    "comp": ("comp.",),
    "rec": ("rec.",),
    "sci": ("sci.",),
    "misc": ("misc.",),
    "pol": ("talk.politics.",),
    "rel": ("talk.religion.", "soc.religion.", "alt.atheism"),
}


class Example(NamedTuple):
    text: str
    label: str
    is_test: bool


@dataclass(frozen=True)
class Layout:
    title: str
    url: str
    archive: str
    root: str  # the folder that the archive unpacks to, or that people unpack it into
    patterns: tuple[str, ...]  # the files needed, below the root
    examples: Callable[[dict[str, bytes]], Iterator[Example]]


def _newsgroups(files: dict[str, bytes]) -> Iterator[Example]:
    # Only scikit-learn's cleaning is used: its fetcher keeps a pickle.
    from sklearn.datasets import _twenty_newsgroups as cleaning

    for path, content in files.items():
        split, group, _ = path.split("/")
        text = cleaning.strip_newsgroup_header(content.decode("latin-1").replace("\r\n", "\n"))
        text = cleaning.strip_newsgroup_quoting(cleaning.strip_newsgroup_footer(text))
        for label, prefixes in NEWSGROUP_PREFIXES.items():
            if group.startswith(prefixes):
                yield Example(text, label, split.endswith("test"))


def _reuters(files: dict[str, bytes]) -> Iterator[Example]:
    for line in filter(str.strip, files.get("cats.txt", b"").decode("latin-1").splitlines()):
        path, *labels = line.split()
        if len(labels) == 1 and labels[0] in REUTERS_CLASSES:
            yield Example(files[path].decode("latin-1"), labels[0], path.startswith("test/"))


def _imdb(files: dict[str, bytes]) -> Iterator[Example]:
    for path, content in files.items():
        split, label, _ = path.split("/")
        yield Example(content.decode(errors="replace").replace("<br />", "\n"), label, split == "test")


LAYOUTS = {
    "newsgroups": Layout(
        "20 Newsgroups",
        "https://ndownloader.figshare.com/files/5975967",
        "20news-bydate.tar.gz",
        "20news-bydate",
        ("20news-bydate-train/*/[0-9]*", "20news-bydate-test/*/[0-9]*"),
        _newsgroups,
    ),
    "reuters": Layout(
        "Reuters-21578",
        "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/reuters.zip",
        "reuters.zip",
        "reuters",
        ("cats.txt", "training/[0-9]*", "test/[0-9]*"),
        _reuters,
    ),
    "imdb": Layout(
        "IMDB",
        "https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz",
        "aclImdb_v1.tar.gz",
        "aclImdb",
        tuple(f"{split}/{label}/[0-9]*.txt" for split in ("train", "test") for label in ("neg", "pos")),
        _imdb,
    ),
}
