"""Everything that decides the result of a corpus analysis, apart from the texts."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from textad.encoders.base import AUTO_ENCODER, CORPUS_ENCODER
from textad.encoders.vectors.vector_files import is_word_vectors
from textad.errors import InputError
from textad.surrogates import encodable

METHODS = ("auto", "cvdd", "neighbours", "ocsvm")
ALPHA_SCHEDULES = ("sharp", "annealed", "zero")
PENALTIES = ("contexts", "attention")
CLEANINGS = ("standard", "paper")
POOLINGS = ("mean", "tfidf", "max")
PRESETS = ("default", "paper")
DEFAULT_CONTEXTS, MOST_CONTEXTS = 5, 30
MOST_EPOCHS = 10_000
LARGEST_SEED = 2**32 - 1


def _ignored(given: object) -> tuple[str, ...]:
    """A string may list several, with commas between them."""
    listed = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not all(isinstance(word, str) for word in listed):
        raise InputError(f"ignore can't be {given!r}. Give a list of words.")
    words = (" ".join(word.split()) for entry in listed for word in re.split("[,，、]", str(entry)))
    return tuple(sorted({unicodedata.normalize("NFC", encodable(word)).lower() for word in words if word}))


@dataclass(frozen=True)
class CorpusSettings:
    encoder: str = AUTO_ENCODER
    method: str = "auto"
    contexts: int | None = None  # None: as many as the corpus has themes
    # The paper's lambda. Its 1 or 10 forces contexts apart faster than they can find themes.
    penalty_weight: float = 0.03
    penalty: str = "contexts"
    alpha_schedule: str = "sharp"
    epochs: int | None = None  # None: a few hundred steps, whatever the corpus's size
    cleaning: str = "standard"
    pooling: str = "mean"  # of word vectors, for the one-class SVM
    read_everything: bool = False
    seed: int = 0
    ignore: tuple[str, ...] = ()  # words and phrases that are left out of every text

    def __post_init__(self) -> None:
        choices = {
            "method": METHODS,
            "penalty": PENALTIES,
            "alpha_schedule": ALPHA_SCHEDULES,
            "cleaning": CLEANINGS,
            "pooling": POOLINGS,
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise InputError(
                    f"{name} can't be {getattr(self, name)!r}. Choose from: {', '.join(allowed)}."
                )
        if self.contexts is not None:
            self._whole_number("contexts", 1, MOST_CONTEXTS)
        self._whole_number("seed", 0, LARGEST_SEED)
        if self.epochs is not None:
            self._whole_number("epochs", 1, MOST_EPOCHS)
        if not isinstance(self.penalty_weight, Real) or not 0 <= float(self.penalty_weight) < math.inf:
            raise InputError(f"lambda can't be {self.penalty_weight!r}. Give a number from 0 up.")
        # Plain types, so that equal settings are stored alike and find the same run.
        object.__setattr__(self, "penalty_weight", float(self.penalty_weight))
        object.__setattr__(self, "read_everything", bool(self.read_everything))
        object.__setattr__(self, "encoder", str(self.encoder or "").strip())
        object.__setattr__(self, "ignore", _ignored(self.ignore))
        if not self.encoder:
            raise InputError("No encoder was given. Name a model, a word-vector file, or 'corpus'.")

    @property
    def by_cvdd_alone(self) -> bool:
        """Whether CVDD finds its own contexts, as in the paper: to rank by them, to a number, or by its own loss."""
        its_loss = self.penalty != "contexts" or self.alpha_schedule == "zero"
        return self.contexts is not None or self.method == "cvdd" or its_loss

    def _whole_number(self, name: str, lowest: int, highest: int) -> None:
        value = getattr(self, name)
        if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
            raise InputError(f"{name} can't be {value!r}. Give a whole number from {lowest} to {highest:,}.")
        object.__setattr__(self, name, int(value))


def preset(name: str, **changes: object) -> CorpusSettings:
    """A preset's settings, with every change that is not None."""
    if name not in PRESETS:
        raise InputError(f"There is no preset {name!r}. Choose from: {', '.join(PRESETS)}.")
    given: dict[str, Any] = {key: value for key, value in changes.items() if value is not None}
    chosen = CorpusSettings(**given)
    # Sharp contexts make good themes but, above all on static vectors, a poor CVDD score.
    for_ranking = {"alpha_schedule": "annealed", "penalty_weight": 1.0}
    if name == "paper":
        given = {"method": "cvdd", "contexts": 3, "epochs": 100, "cleaning": "paper"} | for_ranking | given
    elif chosen.method == "cvdd" or (
        chosen.encoder not in (AUTO_ENCODER, CORPUS_ENCODER) and is_word_vectors(chosen.encoder)
    ):
        given = for_ranking | given
    return CorpusSettings(**given)
