"""Present-day writing: pupils' essays, language models' essays and news, dealt into the validation groups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from textad.breach.prose import Prose

from .data import GROUPS, Data, Text

BOOKS, WEB, NEWS, PUPILS, MODELS = "books", "web essays", "news", "pupils", "models"
HELD_OUT_MODEL = "gpt-4"
# The essays answer fifteen assignments, which the data words differently for each essay.
_ASSIGNMENTS = 15
# Encoding is the cost, so only so much of each source is read.
_STORIES_EACH, _ANSWERED_TASKS, _PASSAGE_WORDS = 12, 300, 230
_MODEL_ESSAYS = {
    "gpt-4": 150,
    "gpt4": 50,
    "gpt-3.5-turbo": 80,
    "text-davinci-003": 40,
    "bloomz-7b": 30,
    "flan-t5-11b": 30,
}
_FAMILIES = {"gpt4": "gpt-4", "gpt-3.5-turbo": "chatgpt", "text-davinci-003": "davinci"}


@dataclass(frozen=True, eq=False)
class Piece:
    prose: Prose
    writer: str  # a pupil, a journalist or a model
    subject: str  # the assignment or prompt; all news is one
    group: int
    task: int | None = None  # its row in school_essays.parquet


def _passage(text: str, number: int) -> Prose:
    """Part of a model's essay: its opening, its body or its end, in turn."""
    prose = Text(text).own_prose
    before = np.cumsum(prose.weights) - prose.weights
    latest = max(prose.weights.sum() - _PASSAGE_WORDS, 0) * (number % 3) / 2
    start = before[prose.starts_paragraph & (before <= latest)].max(initial=0)
    return prose.take(np.flatnonzero((start <= before) & (before < start + _PASSAGE_WORDS)))


class PresentDay:
    def __init__(self, data: Data) -> None:
        self._data = data

    @cached_property
    def school(self) -> pd.DataFrame:
        """All essays on one assignment are in one group."""
        frame = pd.read_parquet(self._data.folder / "school_essays.parquet").drop_duplicates("student")
        terms = TfidfVectorizer(stop_words="english", min_df=3, sublinear_tf=True)
        vectors = terms.fit_transform(frame.task + " " + frame.student)
        frame["subject"] = KMeans(_ASSIGNMENTS, n_init=10, random_state=0).fit_predict(vectors)
        sizes, groups = np.zeros(GROUPS), {}
        for subject, size in frame.subject.value_counts().items():
            groups[subject] = int(sizes.argmin())
            sizes[groups[subject]] += size
        return frame.assign(group=frame.subject.map(groups)).head(self._data.scaled(len(frame)))

    @cached_property
    def pupils(self) -> list[Piece]:
        return [
            Piece(Text(row["student"]).own_prose, f"pupil {task}", str(row["subject"]), row["group"], task)
            for task, row in enumerate(self.school.to_dict("records"))
        ]

    @cached_property
    def models(self) -> list[Piece]:
        answered = self.school.head(self._data.scaled(_ANSWERED_TASKS)).to_dict("records")
        pieces = [
            Piece(_passage(row[model], task), model, str(row["subject"]), row["group"], task)
            for task, row in enumerate(answered)
            for model in ("chatgpt", "davinci")
        ]
        frame = pd.read_parquet(self._data.folder / "machine_essays.parquet")
        frame["group"] = frame.groupby("prompt").ngroup() % GROUPS
        for model, count in _MODEL_ESSAYS.items():
            rows = frame[frame.model == model].sample(frac=1, random_state=0).drop_duplicates("prompt")
            pieces += [
                Piece(_passage(row["text"], at), _FAMILIES.get(model, model), row["prompt"], row["group"])
                for at, row in enumerate(rows.head(self._data.scaled(count)).to_dict("records"))
            ]
        return [piece for piece in pieces if piece.prose.sentences]

    @cached_property
    def stories(self) -> pd.DataFrame:
        frame = pd.read_parquet(self._data.folder / "journalists.parquet")
        return frame.assign(group=frame.writer.astype(int) % GROUPS)

    @cached_property
    def news(self) -> list[Piece]:
        chosen = self.stories.sample(frac=1, random_state=0).groupby("writer")
        return [
            Piece(Text(row["text"]).own_prose, f"journalist {row['writer']}", "news", row["group"])
            for row in chosen.head(self._data.scaled(_STORIES_EACH)).to_dict("records")
        ]

    @cached_property
    def journalists(self) -> dict[str, list[Piece]]:
        writers = sorted({story.writer for story in self.news})
        return {writer: [story for story in self.news if story.writer == writer] for writer in writers}
