"""`textad score`: the work."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textad.anomaly.findings.finding import Finding
from textad.anomaly.fitting import Fitting
from textad.anomaly.model import Model
from textad.anomaly.pipeline import CorpusAnalysis, Fitted, Listener, analyse
from textad.anomaly.preparing.other_columns import ColumnChoice, OtherColumns, with_files_as_partitions
from textad.anomaly.review.analysed import AnalysedCorpus
from textad.anomaly.review.cleaning import Cleaning, sets_of_copies
from textad.anomaly.review.masking import masked_table, personal_cells
from textad.anomaly.review.review import Review
from textad.anomaly.review.view import CorpusView
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, save_model
from textad.batch.streaming import CHUNK_ROWS, Scorer, Tally
from textad.cli.terminal import Bars, say
from textad.encoders.base import AUTO_ENCODER
from textad.encoders.cache import EncodingCache
from textad.encoders.loading import portable_name
from textad.errors import InputError
from textad.export import write_table
from textad.files import write_bytes, write_json
from textad.notes import Note, worded
from textad.reading import Corpus, iter_corpus, read_corpus
from textad.surrogates import encodable
from textad.views.corpus_report import corpus_report
from textad.views.detected import how_read
from textad.wording import counted

SHOWN = 5


@dataclass(frozen=True)
class ScoringJob:
    source: Path
    out: Path
    reading: dict[str, Any]
    model_out: Path | None
    findings_out: Path | None
    themes_out: Path | None
    summary_out: Path | None
    threshold: float | None
    false_alarm_rate: float | None
    columns: ColumnChoice
    keep_one: bool
    mask: bool
    changes_out: Path | None

    def __post_init__(self) -> None:
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise InputError(f"--threshold can't be {self.threshold}. Give a number.")

    def _save(self, model: Model) -> None:
        if self.model_out:
            save_model(model, self.model_out)

    def _read(self) -> tuple[Corpus, OtherColumns, Cleaning]:
        """Copies go before the analysis, so that the lists' rows are positions in the output."""
        corpus = read_corpus(self.source, **self.reading)
        say(how_read(corpus))
        cleaning = Cleaning(corpus.table, copies=sets_of_copies(corpus.texts) if self.keep_one else None)
        if self.keep_one:
            say(f"Left out {counted(len(cleaning.removed), 'copy')}.")
            corpus = replace(
                corpus, table=cleaning.clean(), texts=[corpus.texts[row] for row in cleaning.kept]
            )
        return corpus, OtherColumns.of(corpus, with_files_as_partitions(corpus, self.columns)), cleaning

    def _masked(self, table: pd.DataFrame) -> pd.DataFrame:
        return masked_table(table) if self.mask else table

    def _write_changes(self, cleaning: Cleaning) -> None:
        if self.changes_out:
            masked = personal_cells(cleaning.table) if self.mask else {}
            write_table(replace(cleaning, masked=masked).changes(), self.changes_out)

    def _write(
        self, corpus: Corpus, analysis: CorpusAnalysis, method: str, tally: Tally, compared_with: str
    ) -> list[Finding]:
        findings = analysis.findings(method, self.threshold)
        write_table(self._masked(tally.table(corpus, analysis, method, self.threshold)), self.out)
        if self.findings_out:
            write_json(self.findings_out, [finding.record() for finding in findings])
        if self.themes_out:
            write_json(self.themes_out, [theme.record() for theme in analysis.themes.themes])
        if self.summary_out:
            model, nowhere = analysis.fitted.model, np.zeros((len(corpus.texts), 2))
            choice = with_files_as_partitions(corpus, self.columns)
            result = AnalysedCorpus(corpus, model, analysis.scored, nowhere, compared_with, choice, ())
            view = CorpusView(
                rank="" if method == model.settings.method else method, threshold=self.threshold
            )
            write_bytes(self.summary_out, encodable(corpus_report(Review(result, view))).encode())
        return findings

    def _report_findings(self, findings: list[Finding]) -> None:
        if findings:
            say("Findings:" if len(findings) <= SHOWN else f"The first {SHOWN} of {len(findings)} findings:")
        for finding in findings[:SHOWN]:
            say(f"  {finding.title} ({finding.band})")

    def _report(self, tally: Tally, model: Model) -> None:
        for line in dict.fromkeys(worded([*tally.notes, *model.cut_notes(tally.cut, tally.rows)], "command")):
            say(line)
        unscored = f" No score for {counted(tally.unscored, 'row')} with no words." if tally.unscored else ""
        say(f"{tally.flagged:,} of {counted(tally.rows, 'text')} flagged.{unscored} Wrote {self.out}.")

    def _report_shares(self, tally: Tally, model: Model) -> None:
        if total := tally.themes.total():
            say("How the themes' shares moved, from the reference to these texts:")
            for name in dict.fromkeys([*(theme.name for theme in model.themes), *tally.themes, ""]):
                before = sum(theme.share for theme in model.themes if theme.name == name)
                before = before if name else max(1 - sum(theme.share for theme in model.themes), 0)
                if name or before > 0.005 or tally.themes[name]:
                    say(f"  {before:4.0%} to {tally.themes[name] / total:4.0%}  {name or '(no theme)'}")

    def _read_reference(self, path: Path) -> Corpus:
        """The corpus's options apply where they fit; a reference may well be another kind of file."""
        try:
            reference = read_corpus(path, **self.reading)
        except InputError:
            reference = read_corpus(path)
        for line in (f"Reference: {how_read(reference)}", *worded(reference.notes, "command")):
            say(line)
        return reference

    def with_fitting(self, settings: CorpusSettings, reference: Path | None, cached: bool) -> None:
        corpus, columns, cleaning = self._read()
        normal = self._read_reference(reference).texts if reference else None
        cache = _cache_of(corpus) if cached else None
        tally, said = Tally(), []

        def warn(note: Note) -> None:
            said.append(note)
            say(note.worded("command"))

        with Bars() as bars:
            listener = Listener(bars, warned=warn)
            analysis = analyse(
                corpus.texts,
                Fitting(settings, normal, self.false_alarm_rate),
                cache,
                listener,
                columns=columns,
            )
            self._save(analysis.fitted.model)
            findings = self._write(
                corpus, analysis, settings.method, tally, reference.name if reference else ""
            )
        self._write_changes(cleaning)
        model = analysis.fitted.model
        tally.notes += [note for note in model.notes if note not in said]
        if reference:
            self._report_shares(tally, model)
        self._report_findings(findings)
        self._report(tally, model)

    def _chunks(self) -> Iterator[Corpus]:
        return iter_corpus(self.source, rows=CHUNK_ROWS, **self.reading)

    def _count_rows(self, bars: Bars) -> int:
        """Costs about a hundredth of scoring, and finds a damaged line now rather than hours in."""
        rows = 0
        for chunk in self._chunks():
            if not rows:
                say(how_read(chunk, with_rows=False))
            rows += len(chunk.texts)
            bars("Counting the rows", rows, 0)
        return rows

    def _score_whole(self, fitted: Fitted, name: str, method: str, tally: Tally, bars: Bars) -> list[Finding]:
        corpus, columns, cleaning = self._read()
        analysis = analyse(corpus.texts, fitted, listener=Listener(bars), columns=columns)
        self._write_changes(cleaning)
        return self._write(corpus, analysis, method, tally, name)

    def _stream(self, scorer: Scorer, tally: Tally, bars: Bars) -> None:
        total = self._count_rows(bars)
        tables = scorer.tables(self._chunks(), tally, lambda rows: bars("Scoring the texts", rows, total))
        write_table(map(self._masked, tables), self.out)

    def _on_cluster(self, scheduler: str, path: Path, method: str, threshold: float, bars: Bars) -> Tally:
        from textad.batch.cluster import Assignment, score_on_cluster

        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        assignment = Assignment(str(path.resolve()), digest, method, threshold, self.reading)
        tally, skipped = score_on_cluster(scheduler, self.source, self.out, assignment, bars)
        tally.notes += [f"Skipped {counted(skipped, 'part')}, finished already."] if skipped else []
        return tally

    def with_saved_model(
        self, path: Path, method: str | None, fitting: dict[str, Any], scheduler: str | None
    ) -> None:
        model = load_model(path).at_rate(self.false_alarm_rate)
        named = portable_name(fitting.get("encoder", ""))
        given = None if named in ("", AUTO_ENCODER) else named
        if scheduler and given not in (None, model.settings.encoder):
            raise InputError(
                "Workers read the encoder's place from the detector. Update it with --save-model first."
            )
        method = method or model.settings.method
        _check_fitted_so(model, path.name, method, fitting)
        tally = Tally()
        with Bars() as bars:
            if not scheduler or model.skimmed:
                fitted = Fitted.load(model, progress=bars, given=given)
                model = replace(
                    fitted.model, settings=replace(model.settings, encoder=given or model.settings.encoder)
                )
            threshold = model.threshold(method) if self.threshold is None else self.threshold
            self._save(model)
            if scheduler:
                tally = self._on_cluster(scheduler, path, method, threshold, bars)
            else:
                fitted = Fitted(model, fitted.encoder).for_method(method)
                # Findings compare all the texts at once.
                lists = self.findings_out or self.themes_out or self.summary_out or self.changes_out
                if lists or self.keep_one or self.columns != ColumnChoice():
                    self._report_findings(self._score_whole(fitted, path.name, method, tally, bars))
                else:
                    self._stream(Scorer(fitted, method, threshold), tally, bars)
        self._report_shares(tally, model)
        self._report(tally, model)


def _cache_of(corpus: Corpus) -> EncodingCache:
    """That of the corpus's data set, which the app shares."""
    from textad.store.corpus_runs import table_key
    from textad.store.lock import changing
    from textad.store.request import Request
    from textad.store.startup import open_store
    from textad.store.workspace import Workspace

    open_store()
    workspace, request = Workspace.of(), Request("corpus", corpus.name, {}, members=(table_key(corpus),))
    with changing(workspace.root):
        data_set = workspace.data_set(workspace.placed(request).data_set)
        data_set.encodings.touch()  # a data set with nothing in it is erased
    return data_set.cache


def _check_fitted_so(model: Model, file_name: str, method: str, fitting: dict[str, Any]) -> None:
    for name, value in fitting.items():
        if name != "encoder" and getattr(model.settings, name, None) != value:
            raise InputError(
                f"{file_name} was fitted with another {name.replace('_', ' ')}, which can't be changed now. "
                "Leave that option out, or fit again without --model."
            )
    if method == "ocsvm" and model.boundary is None:
        raise InputError(f"{file_name} has no one-class SVM. Fit it again with --method ocsvm.")
