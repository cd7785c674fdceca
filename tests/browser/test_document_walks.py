"""Seeded random walks over the Document and Evaluate pages."""

import json
import random
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import harness as ui
from textad.breach.analysis import BreachSettings, plain_document
from textad.breach.verdict import decide
from textad.evaluation.truths import DocumentSet
from textad.evaluation.windows import window_scores
from textad.store.adopted import adopt_threshold, adopted_threshold
from textad.store.document_runs import documents_request, open_document_run
from textad.store.evaluation_runs import curves_request, open_evaluation

ESSAY = (ui.ROOT / "assets" / "sample_document.txt").read_text(encoding="utf-8")
PARAGRAPHS = ESSAY.split("\n\n")
NAMES = ["essay.txt", "essay.txt (2)"]


class DocumentWalk:
    def __init__(self, page, result, seed):
        self.page, self.result, self.random = page, result, random.Random(seed)
        self.threshold, self.number, self.truths = None, None, {}

    def verdicts(self):
        return [decide(analysis, self.threshold) for analysis in self.result.analyses]

    def class_answer(self):
        return "2 documents read for style or subject"

    def check(self):
        page = self.page
        expect(page.locator(".ta-setting", has_text="instead of")).to_have_count(
            int(self.threshold is not None)
        )
        if self.number is None:
            ui.shows(ui.answer(page), self.class_answer())
            expect(page.get_by_text("“No change” is not an all-clear")).to_be_visible()
            for row, verdict in enumerate(self.verdicts()):
                expect(page.get_by_test_id(f"glide-cell-1-{row}")).to_have_text(verdict.answer)
            return
        verdict, text = self.verdicts()[self.number], self.result.analyses[self.number].document.text
        ui.shows(ui.answer(page), verdict.answer)
        expect(page.get_by_text(re.compile(r"^Border \d+$"))).to_have_count(len(verdict.borders))
        truth = self.truths.get(self.number)
        scores = vars(window_scores(text, truth, verdict.borders)).values() if truth else []
        expect(page.get_by_test_id("stMetricValue")).to_have_text([f"{score:.2f}" for score in scores])

    def step_open(self):
        if self.number is None:
            self.number = self.random.randrange(2)
            ui.choose(self.page, "Open", re.compile(f"^{re.escape(NAMES[self.number])}$"))
        elif self.random.random() < 0.5:
            self.number = None
            ui.click(self.page, "All documents")

    def step_neighbour(self):
        if self.number is not None:
            ui.click(self.page, "Previous" if self.number else "Next")
            self.number = 1 - self.number

    def _read_threshold(self):
        moved = self.page.locator(".ta-setting", has_text="instead of").count()
        self.threshold = ui.slider_value(self.page, "Breach threshold") if moved else None

    def step_drag(self):
        ui.drag(self.page, "Breach threshold", self.random.random() ** 2)
        self._read_threshold()

    def step_keys(self):
        ui.slide(self.page, "Breach threshold", self.random.choice(["Home", "End", "PageDown", "PageUp"]))
        self._read_threshold()

    def step_border(self):
        if self.number is not None and len(firsts := self.verdicts()[self.number].border_sentences) > 1:
            at = self.random.randrange(min(len(firsts), 6))
            if self.random.random() < 0.5:
                ui.choose(self.page, "Border", f"Border {at + 1}:")
            else:
                self.page.locator(f"div[data-border='{firsts[at]}']").click()
                ui.settle(self.page)
            opening = self.result.analyses[self.number].sentence(firsts[at]).split()[:4]
            expect(self.page.get_by_text(f"It begins: “{' '.join(opening)}")).to_be_visible()

    def step_sentence(self):
        if self.number is not None:
            sentence = self.random.randint(1, 15)
            ui.enter(self.page, self.page.get_by_role("spinbutton", name="Sentence"), str(sentence))
            expect(self.page.get_by_role("status").filter(has_text=f"Sentence {sentence}:")).to_be_visible()

    def step_truth(self):
        if self.number in self.truths:
            del self.truths[self.number]
            ui.click(self.page, "Remove it")
        elif self.number is not None:
            self.truths[self.number] = [self.random.randrange(300, 1500)]
            with ui.popover(self.page, "True borders"):
                ui.upload(self.page, ui.file("a.truth", json.dumps({"borders": self.truths[self.number]})))

    def step_clear(self):
        if self.threshold is not None:
            self.threshold = None
            ui.click(self.page, "Clear")

    def step_leave_and_return(self):
        if self.random.random() < 0.3:
            self.page.reload()
        else:
            ui.go(self.page, "Runs")
            row = self.page.locator(f".st-key-run-{self.result.run.id}")
            expect(row).to_contain_text(self.class_answer())
            row.get_by_role("button", name="Open").click()
        ui.finish(self.page, "style or subject")


def test_a_random_walk_over_a_class(app, page, tmp_path):
    # Earlier releases stored two essays of one name as they came.
    essays = [plain_document(text, "essay.txt") for text in (ESSAY, "\n\n".join(PARAGRAPHS[:8]))]
    result = open_document_run(
        app.make(documents_request(DocumentSet(essays, {}, []), BreachSettings("any")))
    )
    page.goto(f"{app.url}/document?run={result.run.id}")
    ui.finish(page, "read for")
    walk = DocumentWalk(page, result, seed=2)
    ui.wander(walk)

    while walk.number is None:
        walk.step_open()
    borders = json.loads(ui.download(page, re.compile("Borders"), tmp_path).read_text())["borders"]
    assert borders == list(walk.verdicts()[walk.number].borders)
    ui.click(page, "All documents")
    table = pd.read_csv(ui.download(page, "Download the table", tmp_path))
    assert table["Answer"].tolist() == [verdict.answer for verdict in walk.verdicts()]


class EvaluationWalk:
    def __init__(self, page, workspace, result, seed):
        self.page, self.workspace, self.curves, self.random = (
            page,
            workspace,
            result.curves,
            random.Random(seed),
        )
        self.curve, self.format, self.adopted = result.best_curve, "CSV", set()

    def check(self):
        page, threshold = self.page, f"{self.curve.best_threshold:g}"
        if self.curve.lens in self.adopted:
            expect(page.get_by_role("status").filter(has_text="Adopted")).to_contain_text(
                f"threshold {threshold},"
            )
        else:
            expect(page.get_by_role("button", name=f"Use {threshold} on the Document page")).to_be_visible()
        expect(page.get_by_role("radio", name=self.format, exact=True)).to_be_checked()
        for curve in self.curves:
            stored = adopted_threshold(self.workspace, BreachSettings(curve.lens, curve.encoder))
            assert stored == (curve.best_threshold if curve.lens in self.adopted else None)

    def step_curve(self):
        self.curve = self.random.choice(self.curves)
        ui.choose(self.page, "Lens and encoder", f"{self.curve.lens}, ")

    def step_format(self):
        self.format = self.random.choice(["CSV", "JSONL"])
        self.page.get_by_role("radio", name=self.format).click()
        ui.settle(self.page)

    def step_adopt(self):
        ui.click(
            self.page, "Go back to the default" if self.curve.lens in self.adopted else "on the Document page"
        )
        self.adopted ^= {self.curve.lens}

    def step_leave_and_return(self):
        if self.random.random() < 0.1:
            self.page.reload()
            ui.finish(self.page, "Best WinF")
        elif self.random.random() < 0.2:
            ui.go(self.page, "Home")
            ui.go(self.page, "Evaluate")


def test_a_random_walk_over_an_evaluation(app, page, tmp_path, request):
    candidates = [BreachSettings(lens, "corpus") for lens in ("any", "outliers")]
    given = DocumentSet([plain_document(ESSAY, "essay.txt")], {"essay.txt": [ESSAY.index(PARAGRAPHS[8])]}, [])
    run = app.make(curves_request(given, candidates))
    request.addfinalizer(lambda: [adopt_threshold(app.workspace, settings, None) for settings in candidates])
    page.goto(f"{app.url}/evaluate?run={run.id}")
    ui.finish(page, "Best WinF")
    walk = EvaluationWalk(page, app.workspace, open_evaluation(run), seed=3)
    ui.wander(walk)

    path = ui.download(page, "Best thresholds", tmp_path)
    table = pd.read_csv(path) if walk.format == "CSV" else pd.read_json(path, lines=True)
    assert table["best threshold"][:2].tolist() == pytest.approx(
        [curve.best_threshold for curve in walk.curves]
    )
