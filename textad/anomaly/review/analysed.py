"""A scored corpus, with what every review of it needs worked out once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from textad.anomaly import reasons
from textad.anomaly.findings.finding import Finder, Finding
from textad.anomaly.findings.merging import merge
from textad.anomaly.model import Model
from textad.anomaly.notes import Mixture
from textad.anomaly.preparing.dates import Dates
from textad.anomaly.preparing.labels import Labels
from textad.anomaly.preparing.other_columns import ColumnChoice, dates_in, labels_in, partitions_in
from textad.anomaly.ranking.cutoff import DEFAULT_FALSE_ALARM_RATE
from textad.anomaly.review import cleaning, masking
from textad.anomaly.review.columns import Column, contains, lowered
from textad.anomaly.review.periods import Periods
from textad.anomaly.review.tags import Tag
from textad.anomaly.review.themes import ThemeList, list_themes
from textad.anomaly.scored import Scored
from textad.anomaly.search.search import Prior, Search, SearchIndex
from textad.anomaly.search.tags import guessed_values
from textad.encoders.base import Encoder
from textad.notes import Note
from textad.reading import Corpus

REMEMBERED = 8


@dataclass(frozen=True)
class SetAside:
    """Rows that were left out of a run."""

    title: str
    rows: tuple[int, ...]


def kept_rows(total: int, set_aside: Sequence[SetAside]) -> np.ndarray:
    return np.setdiff1d(np.arange(total), [row for one in set_aside for row in one.rows])


@dataclass(frozen=True)
class AnalysedCorpus:
    """It has every row of the data set, under its own number. Those set aside have no score."""

    corpus: Corpus
    model: Model
    scored: Scored
    places: np.ndarray  # (rows, 2), on the map
    compared_with: str  # the name of the reference or the saved detector; "" if there was neither
    choice: ColumnChoice
    set_aside: tuple[SetAside, ...]

    @cached_property
    def analysed(self) -> np.ndarray:
        """Which rows were not set aside."""
        return np.isin(np.arange(len(self.scored)), kept_rows(len(self.scored), self.set_aside))

    @cached_property
    def dates(self) -> Dates | None:
        return dates_in(self.corpus, self.choice)

    @cached_property
    def labels(self) -> Labels | None:
        return labels_in(self.corpus, self.choice)

    @cached_property
    def likelier(self) -> dict[int, str]:
        """The label that each row's text suggests, where it contradicts the given one."""
        suggesting = (one for one in self.scored.found.findings if "likelier" in one.by_row)
        return {
            row: label
            for one in suggesting
            for row, label in zip(one.rows.tolist(), one.by_row["likelier"], strict=True)
        }

    @cached_property
    def twins(self) -> dict[int, int]:
        """Each leak's row, with that of its twin in another partition."""
        leaks = (one for one in self.scored.found.findings if "twin" in one.by_row)
        return {
            row: twin
            for one in leaks
            for row, twin in zip(one.rows.tolist(), one.by_row["twin"], strict=True)
        }

    @cached_property
    def partitions(self) -> Labels | None:
        return partitions_in(self.corpus, self.choice)

    @cached_property
    def sets_of_copies(self) -> np.ndarray:
        return cleaning.sets_of_copies(self.corpus.texts)

    @cached_property
    def personal_cells(self) -> masking.Cells:
        return masking.personal_cells(self.corpus.table)

    @cached_property
    def duplicates_called(self) -> np.ndarray:
        return reasons.duplicates_called(self.model, self.scored, self.corpus.texts)

    @cached_property
    def findings(self) -> Callable[[str, tuple[float, ...], float], list[Finding]]:
        """By a method with its weights, at a threshold. The last few are remembered."""

        def findings(method: str, weights: tuple[float, ...], threshold: float) -> list[Finding]:
            scores = self.scored.scores.by(method, weights or None)
            return merge(self.scored.found, self.scored.own_scores(scores), threshold)

        return lru_cache(REMEMBERED)(findings)

    @property
    def checks(self) -> list[Finder]:
        """The finders that ran."""
        return list(self.scored.found.checks)

    @property
    def default_rate(self) -> float:
        return self.model.false_alarm_rate or DEFAULT_FALSE_ALARM_RATE

    @cached_property
    def notes(self) -> list[Note]:
        # A mixture is what the fitted texts were, which says nothing of a new batch.
        own = [note for note in self.model.notes if not (self.compared_with and isinstance(note, Mixture))]
        return [
            *own,
            *self.scored.found.notes,
            *self.model.cut_notes(int(self.scored.cut.sum()), int(self.analysed.sum())),
        ]

    @cached_property
    def periods(self) -> Periods | None:
        return Periods.of(self.dates, self.scored.has_score) if self.dates else None

    @cached_property
    def _theme_lists(self) -> list[tuple[Mapping[int, str], int | None, ThemeList]]:
        return []

    def themes(self, named: Mapping[int, str], count: int | None = None) -> ThemeList:
        """The last few are remembered, since a page asks at every click."""
        for their_names, their_count, themes in list(self._theme_lists):
            if their_count == count and (their_names is named or not (their_names or named)):
                return themes
        themes = list_themes(self.model, self.scored, self.corpus.texts, named, count)
        self._theme_lists[:] = [(named, count, themes), *self._theme_lists[:REMEMBERED]]
        return themes

    @cached_property
    def search_index(self) -> SearchIndex:
        return SearchIndex.of(self.corpus.texts, self.scored.vectors, self.scored.subject)

    @cached_property
    def _encoder(self) -> Encoder:
        return self.model.load_encoder()

    @cached_property
    def _prior(self) -> Callable[[str, tuple[int, ...]], Prior]:
        def prior(description: str, like: tuple[int, ...]) -> Prior:
            by_meaning = description and self.model.word_table is None
            return Prior.of(self.search_index, description, self._encoder.embed if by_meaning else None, like)

        return lru_cache(REMEMBERED)(prior)

    def search(self, tag: Tag) -> Search:
        return Search(self.search_index, self._prior(tag.description, tag.like), tag.marks, tag.draw)

    @cached_property
    def carried_tags(self) -> dict[str, np.ndarray]:
        """Its detector's guesses, as `guessed_values` gives them."""
        return guessed_values(self.model.tags, self.corpus.texts, self.scored.vectors, self.scored.subject)

    @cached_property
    def other_columns(self) -> dict[int, str]:
        """The columns that aren't the text, by position."""
        names = enumerate(self.corpus.table.columns)
        return {position: name for position, name in names if name not in self.corpus.text_columns}

    @cached_property
    def column(self) -> Callable[[int], Column]:
        table = self.corpus.table
        return lru_cache(REMEMBERED)(lambda position: Column.of(table.iloc[:, position]))

    @cached_property
    def containing(self) -> Callable[[str], np.ndarray]:
        """Which rows have a piece of text, in any letter case."""
        texts = lowered(self.corpus.texts)
        return lru_cache(REMEMBERED)(lambda query: contains(texts, query))
