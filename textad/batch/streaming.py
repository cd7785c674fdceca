"""Scoring chunk by chunk, in constant memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import pandas as pd

from textad.anomaly import reasons
from textad.anomaly.pipeline import CorpusAnalysis, Fitted, Listener, analyse
from textad.notes import Note
from textad.reading import Corpus

CHUNK_ROWS = 5_000


@dataclass
class Tally:
    rows: int = 0
    flagged: int = 0
    unscored: int = 0
    cut: int = 0
    notes: list[Note | str] = field(default_factory=list)
    themes: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.rows += other.rows
        self.flagged += other.flagged
        self.unscored += other.unscored
        self.cut += other.cut
        self.notes += other.notes
        self.themes += other.themes

    def table(
        self, corpus: Corpus, analysis: CorpusAnalysis, method: str, threshold: float | None
    ) -> pd.DataFrame:
        """Count a scored corpus in, and give its table with the result columns."""
        added, scored = analysis.columns(method, threshold), analysis.scored
        self.rows += len(added)
        self.flagged += int(added["anomaly_flag"].sum())
        self.unscored += int((~scored.has_score).sum())
        self.cut += int(scored.cut.sum())
        self.notes += [*corpus.notes, *analysis.fitted.encoder.notes, *scored.found.notes]
        self.themes.update(added["anomaly_context"][scored.has_score].value_counts().to_dict())
        return reasons.beside(corpus.table, added)


@dataclass(frozen=True)
class Scorer:
    fitted: Fitted
    method: str
    threshold: float

    def tables(
        self, chunks: Iterable[Corpus], tally: Tally, on_rows: Callable[[float], None] = lambda rows: None
    ) -> Iterator[pd.DataFrame]:
        """`on_rows` hears how many rows are done so far."""
        rows = 0

        def progress(stage: str, done: float, total: float, loss: float | None = None) -> None:
            on_rows(tally.rows + rows * done / total)

        for chunk in chunks:
            rows = len(chunk.texts)
            analysis = analyse(chunk.texts, self.fitted, listener=Listener(progress), findings=False)
            yield tally.table(chunk, analysis, self.method, self.threshold)
        on_rows(tally.rows)
