"""Marks, labels, notes, undo, refits, setting aside, late essays, two tabs and kills, against a plain model."""

import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.anomaly.test_other_columns import tickets
from textad.anomaly.preparing.other_columns import ColumnChoice
from textad.anomaly.review.analysed import SetAside
from textad.anomaly.settings import CorpusSettings
from textad.breach.analysis import BreachSettings
from textad.evaluation.truths import read_with_truths
from textad.progress import silent
from textad.reading import Upload, read_corpus
from textad.store import class_review, corpus_review, jobs
from textad.store.corpus_runs import corpus_request, open_corpus_run
from textad.store.document_runs import documents_request, open_document_run
from textad.store.execution import run_here
from textad.store.workspace import Workspace
from textad.views.run_table import run_table

# Another process marks a row, and is killed in the middle of a second, large action.
KILLED = """
import os, signal, sys
from pathlib import Path
from textad.store import review
log = review.ReviewLog(Path(sys.argv[1]))
log.record(review.MARK, {int(sys.argv[2]): "fine"})
add = review._add
review._add = lambda *arguments: (add(*arguments), os.kill(os.getpid(), signal.SIGKILL))
log.record(review.MARK, dict.fromkeys(range(60_000), "real problem"))
"""
TAB, ROW = st.integers(0, 1), st.integers(0, 11)
MARKS = st.sampled_from(["real problem", "fine", None])
PARTS = (SetAside("the first", (0, 1, 7)), SetAside("the second", (2, 9)))


def essay(name):
    return Upload(f"{name}.txt", f"This is by {name}. It has a middle. It also has an end.".encode())


class Said:
    """What stands is what the actions that aren't undone say, in their order."""

    def __init__(self):
        self.actions = []

    def values(self, field):
        values = {}
        for action in self.actions:
            values |= action["changes"] if action["field"] == field and not action["undone"] else {}
        return {key: value for key, value in values.items() if value is not None}

    def do(self, field, changes):
        now = self.values(field)
        if changed := {key: value for key, value in changes.items() if now.get(key) != value}:
            self.actions.append({"field": field, "changes": changed, "undone": False})


def machine(workspace, corpus, used):
    def made(request):
        request = workspace.placed(request)
        if not jobs.is_finished(workspace, request.id):
            run_here(workspace, request, silent)
        return workspace.run(request.id)

    class Reviewing(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            for data_set in workspace.data_sets():  # the runs are kept between examples, to save time
                data_set.review.path.unlink(missing_ok=True)
            request = corpus_request(corpus, CorpusSettings(epochs=1), columns=ColumnChoice(label="category"))
            self.tabs = [open_corpus_run(made(request))] * 2
            given = read_with_truths([essay("ana"), essay("ben")])
            self.classes = [
                open_document_run(made(documents_request(given, BreachSettings("outliers", "corpus"))))
            ] * 2
            self.rows, self.essays, self.kills = Said(), Said(), 0

        @rule(tab=TAB, rows=st.lists(ROW, min_size=1), mark=MARKS, overwrite=st.booleans())
        def mark_many(self, tab, rows, mark, overwrite):
            corpus_review.mark_rows(self.tabs[tab], rows, mark, overwrite)
            self.rows.do(
                "mark", {row: mark for row in rows if overwrite or row not in self.rows.values("mark")}
            )

        @rule(tab=TAB, row=ROW, mark=MARKS)
        def mark_one(self, tab, row, mark):
            corpus_review.mark_with_duplicates(self.tabs[tab], row, mark)
            now, leaders = self.rows.values("mark"), self.tabs[tab].scored.leaders
            alike = [other for other, leader in enumerate(leaders) if leader == leaders[row]]
            self.rows.do("mark", {other: mark for other in alike if now.get(other) in (None, now.get(row))})

        @rule(tab=TAB, place=ROW, accept=st.booleans())
        def label(self, tab, place, accept):
            if likelier := self.tabs[tab].likelier:
                used["label"] += 1
                row = sorted(likelier)[place % len(likelier)]
                corpus_review.accept_labels(self.tabs[tab], [row], accept)
                self.rows.do("label", {row: likelier[row] if accept else None})

        @rule(
            tab=TAB,
            place=ROW,
            field=st.sampled_from(["Mark", "Note"]),
            value=st.sampled_from(["", "fine", "=é"]),
        )
        def say_of_an_essay(self, tab, place, field, value):
            result = self.classes[tab]
            number = place % len(result.analyses)
            (class_review.set_mark if field == "Mark" else class_review.set_note)(result, number, value)
            self.essays.do(field, {result.analyses[number].document.name: value or None})

        @rule(tab=TAB, of_class=st.booleans(), back=st.integers(0, 4), undone=st.booleans())
        def undo_or_redo(self, tab, of_class, back, undone):
            said, result = (self.essays, self.classes[tab]) if of_class else (self.rows, self.tabs[tab])
            if back < len(said.actions):
                used["undo"] += undone
                log = result.run.data_set.review
                log.set_undone(log.actions()[back].id, undone)
                said.actions[-1 - back]["undone"] = undone

        @rule(tab=TAB, seed=st.integers(0, 1))
        def refit(self, tab, seed):
            result = self.tabs[tab]
            self.tabs[tab] = open_corpus_run(
                made(result.again(replace(result.asked_for, seed=seed), result.choice))
            )

        @rule(tab=TAB, count=st.integers(0, 2))
        def set_aside_or_bring_back(self, tab, count):
            used["aside"] += count
            self.tabs[tab] = open_corpus_run(made(self.tabs[tab].without(PARTS[:count])))

        @rule(tab=TAB, name=st.sampled_from(["cho", "dee"]), lens=st.sampled_from(["outliers", "any"]))
        def late_essay_or_another_lens(self, tab, name, lens):
            result = self.classes[tab]
            given = result.given
            if f"{name}.txt" not in [document.name for document in given.documents]:
                used["late"] += 1
                given = given.with_late(read_with_truths(essay(name)))
            request = documents_request(given, BreachSettings(lens, "corpus"), result.run.data_set.id)
            self.classes[tab] = open_document_run(made(request))

        @precondition(lambda self: not self.kills)
        @rule(row=ROW)
        def kill(self, row):
            self.kills, used["kill"] = 1, used["kill"] + 1
            command = [sys.executable, "-c", KILLED, self.tabs[0].run.data_set.review.path, str(row)]
            assert subprocess.run(command).returncode == -signal.SIGKILL
            self.rows.do("mark", {row: "fine"})

        @invariant()
        def every_tab_exports_what_was_said(self):
            for result in self.tabs:
                table = corpus_review.reviewed(result).table()
                assert table["category"].equals(corpus.table["category"])
                assert table["anomaly_score"].isna().sum() == sum(len(one.rows) for one in result.set_aside)
                for field in ("mark", "label"):
                    column = table.get(f"anomaly_{field}", {})
                    assert {row: value for row, value in column.items() if value} == self.rows.values(field)
            for result in self.classes:
                table = run_table(result.run).set_index("Document")
                for field in ("Mark", "Note"):
                    expected = {name: self.essays.values(field).get(name, "") for name in table.index}
                    assert table[field].to_dict() == expected

    return Reviewing


def test_nothing_differs_from_a_plain_model():
    table = tickets()
    text = next(name for name in table if name not in ("Created", "category"))
    table.loc[[10, 11], text] = table.loc[[0, 8], text].tolist()
    corpus, used = read_corpus(Upload("tickets.csv", table.to_csv(index=False).encode())), Counter()
    options = {
        "derandomize": True,
        "deadline": None,
        "database": None,
        "suppress_health_check": list(HealthCheck),
    }
    run_state_machine_as_test(
        machine(Workspace.of(), corpus, used),
        settings=settings(max_examples=12, stateful_step_count=25, **options),
    )
    assert all(used[step] > 1 for step in ("label", "undo", "aside", "late", "kill")), used
