"""A corpus under one view: ranked, cut off, filtered. Each step takes milliseconds on 100,000 texts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from textad.anomaly import reasons
from textad.anomaly.findings.finding import LIKELY, Finding
from textad.anomaly.review.analysed import AnalysedCorpus
from textad.anomaly.review.cleaning import Cleaning, labelled_cells
from textad.anomaly.review.outlines import inside
from textad.anomaly.review.tags import PROBLEM, REAL_PROBLEM, Tag
from textad.anomaly.review.themes import ThemeList, context_names
from textad.anomaly.review.view import (
    ALL_THEMES,
    NO_THEME_TEXTS,
    UNMARKED,
    CleaningStep,
    CorpusView,
    ExportedRows,
)
from textad.anomaly.search.tags import GUESSED_YES, YES, tag_column
from textad.anomaly.themes.theme import NO_THEME
from textad.wording import counted


@dataclass(frozen=True)
class Review:
    result: AnalysedCorpus
    view: CorpusView = field(default_factory=CorpusView)  # settled for `result`
    marks: Mapping[int, str] = field(default_factory=dict)
    labels: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # those accepted, by column
    theme_names: Mapping[int, str] = field(default_factory=dict)  # those that a person gave, by row
    tags: Sequence[Tag] = (Tag(REAL_PROBLEM, PROBLEM.capitalize()),)

    @cached_property
    def tag_values(self) -> dict[str, np.ndarray]:
        """By each tag's name, what is said of each row. The review's word stands over the detector's."""
        values = {tag.name: tag.values(self.result.scored.has_score) for tag in self.tags}
        for name, carried in self.result.carried_tags.items():
            values[name] = np.where(values[name] == "", carried, values[name]) if name in values else carried
        return values

    @cached_property
    def themes(self) -> ThemeList:
        return self.result.themes(self.theme_names, self.view.theme_count)

    @cached_property
    def context_names(self) -> list[str]:
        """Of the themes as the model has them, each with its attention and its distances."""
        return context_names(self.result.model, self.result.scored, self.theme_names)

    @cached_property
    def theme(self) -> int | None:
        """The number of the one being read; NO_THEME for the texts that fit none."""
        if self.view.theme == ALL_THEMES:
            return None
        return NO_THEME if self.view.theme == NO_THEME_TEXTS else int(self.themes.of_row[self.view.theme])

    @property
    def accepted(self) -> Mapping[int, str]:
        """The labels accepted for this run's own label column."""
        return self.labels.get(self.result.choice.label or "", {})

    @property
    def method(self) -> str:
        return "cvdd" if self.view.rank.isdecimal() else self.view.rank or self.result.model.settings.method

    @property
    def weights(self) -> Sequence[float] | None:
        """Of CVDD's contexts. With all of them switched off, all count alike."""
        if self.view.rank.isdecimal():
            return [float(number == int(self.view.rank)) for number in range(len(self.result.model.themes))]
        return self.view.weights if any(self.view.weights) else None

    @cached_property
    def scores(self) -> np.ndarray:
        return self.result.scored.scores.by(self.method, self.weights)

    @cached_property
    def default_threshold(self) -> float:
        return self.result.model.threshold(self.method, self.weights, self.view.rate)

    @property
    def threshold(self) -> float:
        return self.default_threshold if self.view.threshold is None else self.view.threshold

    @cached_property
    def flagged(self) -> np.ndarray:
        return self.scores > self.threshold

    @property
    def answer(self) -> str:
        count, rows = int(self.flagged.sum()), int(self.result.analysed.sum())
        if not count and self.findings:
            return f"No text is flagged; {counted(len(self.findings), 'finding')} to check"
        if not count:
            return f"Nothing found in {counted(rows, 'text')} by these checks"
        if rows == 1:
            return "The text stands out"
        # What is new or mislabelled raises no score, and must not hide behind a small count.
        beside = f"; {counted(len(self.findings), 'finding')} to check" * bool(self.findings)
        return f"{count:,} of {rows:,} texts {'stands' if count == 1 else 'stand'} out{beside}"

    def label(self, row: int) -> str:
        if not self.result.analysed[row]:
            return "set aside"
        return reasons.label(self.result.model, self.result.scored, row, bool(self.flagged[row]))

    @cached_property
    def findings(self) -> list[Finding]:
        return self.result.findings(self.method, tuple(self.weights or ()), self.threshold)

    @cached_property
    def finding(self) -> Finding | None:
        """The one being read."""
        return (
            next((one for one in self.findings if one.key == self.view.finding), None)
            if self.view.finding
            else None
        )

    def _mask(self, rows: np.ndarray | Sequence[int]) -> np.ndarray:
        mask = np.zeros(len(self.scores), bool)
        mask[np.asarray(rows, np.int64)] = True
        return mask

    @cached_property
    def in_finding(self) -> np.ndarray:
        return self._mask(self.finding.rows) if self.finding else np.ones(len(self.scores), bool)

    @cached_property
    def in_likely_finding(self) -> np.ndarray:
        return self._mask([row for one in self.findings if one.band == LIKELY for row in one.rows.tolist()])

    @cached_property
    def marked_rows(self) -> np.ndarray:
        return self._mask(np.fromiter(self.marks, np.int64, len(self.marks)))

    def marked(self, mark: str) -> np.ndarray:
        if mark == UNMARKED:
            return ~self.marked_rows
        return self._mask([row for row, given in self.marks.items() if given == mark])

    @cached_property
    def filtered(self) -> np.ndarray:
        """The rows that pass the search and the filters."""
        view, result = self.view, self.result
        passing = [np.isin(result.column(at).codes, codes) for at, codes in view.values]
        passing += [result.column(at).between(*ends) for at, ends in view.ranges]
        passing += [result.column(at).containing(query) for at, query in view.contains]
        if view.search.strip():
            passing.append(result.containing(view.search.strip()))
        if self.theme is not None:
            passing.append((self.themes.of_row == self.theme) & result.scored.has_score)
        if view.dates and result.dates:
            first, last = np.array(view.dates, "datetime64[D]")
            passing.append((result.dates.days >= first) & (result.dates.days <= last))
        if view.only_flagged:
            passing.append(self.flagged)
        if view.mark:
            passing.append(self.marked(view.mark))
        if tagged := [tag.name for tag in self.tags if tag.number == view.tagged]:
            passing.append(np.isin(self.tag_values[tagged[0]], [YES, GUESSED_YES]))
        return np.logical_and.reduce([result.analysed, *passing])

    @cached_property
    def selected(self) -> np.ndarray | None:
        """The rows chosen on the map, if any choice was made."""
        if not (self.view.outlines or self.view.picked):
            return None
        drawn = np.flatnonzero(inside(self.result.places, self.view.outlines))
        return self._mask(self.duplicates_of([*drawn.tolist(), *self.view.picked]))

    @cached_property
    def shown(self) -> np.ndarray:
        return self.filtered & self.in_finding & (True if self.selected is None else self.selected)

    def once_each(self, rows: np.ndarray) -> np.ndarray:
        """The first of each set of duplicates."""
        return rows[~pd.Index(self.result.scored.leaders[rows]).duplicated()]

    def duplicates_of(self, rows: np.ndarray | list[int]) -> list[int]:
        """The rows themselves are among them."""
        leaders = self.result.scored.leaders
        return np.flatnonzero(np.isin(leaders, leaders[np.asarray(rows, np.int64)])).tolist()

    def order(self, shown: np.ndarray, keys: np.ndarray | None = None) -> np.ndarray:
        """The `shown` rows, highest score or key first, one for each set of duplicates; unscored ones last."""
        rows = np.flatnonzero(shown)
        return self.once_each(rows[np.argsort(-(self.scores if keys is None else keys)[rows], kind="stable")])

    def _keys(self) -> np.ndarray:
        if self.finding:
            keys = np.zeros(len(self.scores))
            keys[self.finding.rows] = -np.arange(len(self.finding.rows))
            return keys
        return self.scores

    @cached_property
    def listed(self) -> np.ndarray:
        """The reading list."""
        return self.order(self.shown, -self._keys() if self.view.normal_first else self._keys())

    def cleaning(self, steps: Collection[CleaningStep] | None = None) -> Cleaning:
        """By default with the view's steps."""
        steps, result = self.view.cleaning if steps is None else steps, self.result
        return Cleaning(
            result.corpus.table,
            np.flatnonzero(self.marked(PROBLEM)).tolist() if "problems" in steps else (),
            result.twins if "leaks" in steps else {},
            result.sets_of_copies if "copies" in steps else None,
            result.personal_cells if "personal" in steps else {},
            labelled_cells(result.corpus.table, self.labels) if "labels" in steps else {},
        )

    def _result_columns(self) -> pd.DataFrame:
        result = self.result
        added = reasons.result_columns(
            result.model, result.scored, result.corpus.texts, self.scores, self.threshold, self.findings
        )
        added["anomaly_context"] = self.themes.names
        for aside in result.set_aside:
            added.loc[list(aside.rows), "anomaly_reason"] = f"Not scored. Set aside: {aside.title}."
        if self.marks:
            added["anomaly_mark"] = [self.marks.get(row, "") for row in added.index]
        always_there = self.tags[REAL_PROBLEM]
        for name, values in self.tag_values.items():
            # Unless it has guesses, that one would only repeat anomaly_mark.
            if name != always_there.name or always_there.guessed is not None or name in result.carried_tags:
                added[tag_column(name)] = values
        return added

    def _beside_the_input(self, added: pd.DataFrame) -> pd.DataFrame:
        own = self.result.choice.label or next(iter(self.labels), None)
        for column, accepted in self.labels.items():
            name = "anomaly_label" if column == own else f"anomaly_label_{column}"
            added[name] = [accepted.get(row, "") for row in added.index]
        return reasons.beside(self.result.corpus.table, added)

    def table_of(self, rows: np.ndarray) -> pd.DataFrame:
        """Some rows, each with the number that it has on the page."""
        added = self._result_columns()
        added["anomaly_row"] = added.index + 1
        return self._beside_the_input(added).iloc[rows].reset_index(drop=True)

    def table(self, which: ExportedRows = "all") -> pd.DataFrame:
        if which == "all":
            return self._beside_the_input(self._result_columns())
        chosen = {"flagged": self.flagged, "likely": self.in_likely_finding, "shown": self.shown}
        return self.table_of(np.flatnonzero(chosen[which]))
