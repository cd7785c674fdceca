"""Scoring chunk by chunk, in constant memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import pandas as pd

from textad.anomaly import reasons
from textad.anomaly.model import Model
from textad.anomaly.preparing.passages import Passages, prepare
from textad.anomaly.scoring import score
from textad.encoders.base import Encoder
from textad.progress import Progress, silent
from textad.reading import Corpus

CHUNK_ROWS = 5_000


@dataclass
class Tally:
    rows: int = 0
    flagged: int = 0
    unscored: int = 0
    cut: int = 0
    notes: list[str] = field(default_factory=list)
    themes: Counter[int] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.rows += other.rows
        self.flagged += other.flagged
        self.unscored += other.unscored
        self.cut += other.cut
        self.notes += other.notes
        self.themes += other.themes


@dataclass(frozen=True)
class Scorer:
    model: Model
    encoder: Encoder
    method: str
    threshold: float

    def table(
        self, corpus: Corpus, tally: Tally, progress: Progress = silent, passages: Passages | None = None
    ) -> pd.DataFrame:
        """The corpus's table with the result columns. Pass `passages` if they are prepared already."""
        passages = passages or prepare(corpus.texts, self.model.settings.read_everything)
        scored = score(self.model, self.encoder, passages, progress)
        scores = scored.scores.by(self.method)
        added = reasons.result_columns(self.model, scored, corpus.texts, scores, self.threshold)
        counts = (added["anomaly_flag"].sum(), (scored.contexts < 0).sum(), scored.cut.sum())
        flagged, unscored, cut = map(int, counts)
        themes = Counter(dict(enumerate(scored.theme_counts().tolist())))
        tally.add(Tally(len(added), flagged, unscored, cut, list(corpus.notes), themes))
        return reasons.beside(corpus.table, added)

    def tables(
        self, chunks: Iterable[Corpus], tally: Tally, on_rows: Callable[[float], None] = lambda rows: None
    ) -> Iterator[pd.DataFrame]:
        """`on_rows` hears how many rows are done so far."""
        rows = 0

        def progress(stage: str, done: float, total: float, loss: float | None = None) -> None:
            on_rows(tally.rows + rows * done / total)

        for chunk in chunks:
            rows = len(chunk.texts)
            yield self.table(chunk, tally, progress)
        on_rows(tally.rows)
