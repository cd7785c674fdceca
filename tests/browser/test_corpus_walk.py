"""A seeded random walk over the Corpus page. What it should show is worked out here, apart from Review."""

import random
import re
from urllib.parse import unquote_plus

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser import harness as ui
from tests.stores import read_marks
from textad.anomaly.review.review import Review
from textad.anomaly.review.view import CorpusView
from textad.anomaly.settings import CorpusSettings
from textad.store.corpus_runs import corpus_request, open_corpus_run

RANKINGS = {"auto": "Best guess", "neighbours": "the nearest texts", "cvdd": "all themes", 1: None}
NO_FILTERS = {
    "search": "",
    "theme": None,
    "only_flagged": False,
    "mark": "any",
    "channel": None,
    "finding": None,
}


class Walk:
    def __init__(self, page, result, seed):
        self.page, self.result, self.random = page, result, random.Random(seed)
        self.tab, self.marks = "Overview", {}
        self.names = [theme.name for theme in result.model.themes]
        self.reset()

    def reset(self):
        self.rank, self.weights, self.threshold = "auto", [1.0] * 5, None
        self.set(**NO_FILTERS, normal_first=False)

    def set(self, **settings):
        if any(getattr(self, name, ...) != value for name, value in settings.items()):
            self.number = 0
        vars(self).update(settings)

    def ranking(self):
        weights = np.eye(5)[self.rank] if self.rank == 1 else self.weights
        method = "cvdd" if self.rank == 1 else self.rank
        view = CorpusView(rank=str(self.rank), weights=tuple(self.weights) if self.rank == "cvdd" else ())
        default = Review(self.result, view).default_threshold
        return self.result.scored.scores.by(
            method, weights
        ), default if self.threshold is None else self.threshold

    def findings(self):
        weights = tuple(self.weights) if self.rank == "cvdd" else ()
        view = CorpusView(rank=str(self.rank), weights=weights, threshold=self.threshold)
        return {finding.key: finding for finding in Review(self.result, view).findings}

    def shown(self):
        (scores, threshold), corpus = self.ranking(), self.result.corpus
        if self.finding not in self.findings():
            self.finding = None
        rows = self.findings()[self.finding].rows if self.finding else np.argsort(-scores, kind="stable")
        if self.normal_first:
            rows = rows[::-1] if self.finding else np.argsort(scores, kind="stable")
        return [
            row
            for row in rows.tolist()
            if self.search.lower() in corpus.texts[row].lower()
            and self.theme in (None, self.result.scored.contexts[row])
            and (scores[row] > threshold or not self.only_flagged)
            and self.mark in ("any", self.marks.get(row, "unmarked"))
            and self.channel in (None, corpus.table["channel"][row])
        ]

    def listed(self):
        firsts = {}
        for row in self.shown():
            firsts.setdefault(self.result.scored.leaders[row], row)
        rows = list(firsts.values())
        number = max(min(self.number, (len(rows) - 1) // 10), 0)
        return rows[10 * number :][:10], number, len(rows) > 10 * number + 10

    def check(self):
        page, (scores, threshold) = self.page, self.ranking()
        count, shown = int((scores > threshold).sum()), self.shown()
        expect(page.get_by_role("tab", selected=True)).to_have_text(self.tab)
        ui.shows(ui.answer(page), f"{count} of {len(scores)} texts" if count else "No")
        if self.tab == "Overview":
            expect(page.locator(".ta-finding h3")).to_have_text(
                [one.title for one in self.findings().values()][:5]
            )
        if self.tab == "Texts":
            ui.shows(
                page.get_by_text(" shown · "),
                f"{len(shown)} text{'s' * (len(shown) != 1)} shown · {len(self.marks)} marked",
            )
            expect(page.locator(".ta-card .ta-chip:first-child")).to_have_text(
                [f"Row {row + 1}" for row in self.listed()[0]]
            )
        expect(page.locator(".st-key-differences .ta-setting", has_text="Search")).to_have_count(
            int(bool(self.search))
        )
        expect(page.locator(".st-key-differences .ta-setting", has_text="Threshold")).to_have_count(
            int(self.threshold is not None)
        )
        assert not self.search or self.search not in unquote_plus(page.url)
        assert read_marks(self.result.run) == self.marks

    def open(self, tab):
        if self.tab != tab:
            self.tab = tab
            ui.tab(self.page, tab)

    def step_tab(self):
        self.open(self.random.choice(["Overview", "Themes", "Map", "Export", "Settings", "Try a text"]))

    def step_finding(self):
        self.open("Overview")
        if keys := list(self.findings())[:5]:
            key = self.random.choice(keys)
            ui.click(self.page, "Read them", keys.index(key))
            self.set(**NO_FILTERS | {"finding": key}, normal_first=False, tab="Texts")

    def step_threshold(self):
        self.open("Texts")
        ui.slide(
            self.page, "Threshold", self.random.choice(["PageDown", "PageDown", "PageUp", "Home", "End"])
        )
        moved = self.page.locator(".st-key-differences .ta-setting", has_text="Threshold").count()
        self.threshold = ui.slider_value(self.page, "Threshold") if moved else None

    def step_rank(self):
        self.open("Texts")
        rank = self.random.choice([rank for rank in RANKINGS if rank != self.rank])
        ui.choose(self.page, "Rank by", RANKINGS[rank] or f"to theme {self.names[rank]}")
        self.set(rank=rank, weights=[1.0] * 5, threshold=None)

    def step_weights(self):
        self.open("Texts")
        with ui.popover(self.page, "Theme weights"):
            assert [ui.slider_value(self.page, f"Weight of theme {at}") for at in range(1, 6)] == self.weights
            at = self.random.randrange(8)
            if at < 5 and self.weights[at] == 1:
                ui.slide(self.page, f"Weight of theme {at + 1}", "End")
                self.set(
                    rank="cvdd", weights=[*self.weights[:at], 2.0, *self.weights[at + 1 :]], threshold=None
                )

    def step_search(self):
        self.open("Texts")
        self.set(search=self.random.choice(["", "", "Order", "my ", "no such words"]))
        ui.enter(self.page, self.page.get_by_placeholder("Search the texts"), self.search)
        self.search = self.search.strip()

    def step_theme(self):
        self.open("Texts")
        self.set(theme=self.random.choice([None, None, 0, 3]))
        ui.choose(
            self.page,
            re.compile(r"\bTheme$"),
            "All themes" if self.theme is None else self.names[self.theme],
        )

    def step_filters(self):
        self.open("Texts")
        page = self.page
        with ui.popover(page, "Filters"):
            expect(page.get_by_role("switch", name="Only flagged")).to_be_checked(checked=self.only_flagged)
            which = self.random.choice(["flagged", "mark", "channel"])
            if which == "flagged":
                ui.pick(page, "Only flagged texts")
                self.set(only_flagged=not self.only_flagged)
            elif which == "mark":
                self.set(mark=self.random.choice(["any", "unmarked", "fine"]))
                ui.choose(page, "Mark", re.compile(f"^{self.mark}$"))
            elif self.channel is None:
                ui.choose(page, "Filter by column", "channel")
                ui.choose(page, "Values", "chat")
                self.set(channel="chat")

    def step_order(self):
        self.open("Texts")
        self.set(normal_first=not self.normal_first)
        self.page.get_by_role("radio", name="Most normal" if self.normal_first else "Most unusual").click()
        ui.settle(self.page)

    def step_page(self):
        self.open("Texts")
        _, number, more = self.listed()
        if more:
            ui.click(self.page, "Next")
            self.number = number + 1

    def step_mark(self):
        self.open("Texts")
        if rows := self.listed()[0]:
            row, leaders = self.random.choice(rows), self.result.scored.leaders
            copies = np.flatnonzero(leaders == leaders[row]).tolist()
            ui.click(self.page, re.compile("Fine$"), rows.index(row))
            copies = [other for other in copies if self.marks.get(other) in (None, self.marks.get(row))]
            others = {other: mark for other, mark in self.marks.items() if other not in copies}
            self.marks = others if self.marks.get(row) == "fine" else others | dict.fromkeys(copies, "fine")

    def step_look_for(self):
        """By the keyboard. These answers are the reading list's marks."""
        self.open("Look for")
        chip, texts = self.page.locator(".st-key-being-read .ta-chip").first, self.result.corpus.texts
        for key in self.random.choices("yns", k=2):
            row = int(chip.inner_text().split()[1]) - 1
            assert row not in self.marks
            self.page.keyboard.press(key)
            expect(chip).not_to_have_text(f"Row {row + 1}")
            ui.settle(self.page)
            if key != "s" and self.random.random() < 0.3:
                self.page.keyboard.press("u")
                expect(chip).to_have_text(f"Row {row + 1}")
                ui.settle(self.page)
            elif key != "s":
                copies = [other for other, text in enumerate(texts) if text == texts[row]]
                self.marks = dict.fromkeys(copies, "real problem" if key == "y" else "fine") | self.marks

    def step_clear(self):
        if self.page.locator(".st-key-differences .ta-setting").count():
            ui.click(
                self.page,
                "Clear all" if self.page.locator(".st-key-differences .ta-setting").count() > 1 else "Clear",
            )
            if self.rank != "auto":
                self.number = 0
            self.reset()

    def step_leave_and_return(self):
        if self.random.random() < 0.5:
            ui.go(self.page, "Home")
            ui.go(self.page, "Corpus")
        else:
            self.page.reload()
            self.search = ""
            ui.finish(self.page, "text")


def test_a_random_walk_over_a_corpus(app, page, sample, tmp_path):
    result = open_corpus_run(app.make(corpus_request(sample, CorpusSettings(contexts=5))))
    page.goto(f"{app.url}/corpus?run={result.run.id}")
    ui.finish(page)
    walk = Walk(page, result, seed=1)
    ui.wander(walk)

    walk.open("Export")
    ui.pick(page, "The rows shown")
    exported = pd.read_csv(ui.download(page, "Download the table", tmp_path), dtype={"ticket": str})
    (scores, threshold), rows = walk.ranking(), sorted(walk.shown())
    assert exported["ticket"].tolist() == sample.table["ticket"][rows].tolist()
    ui.pick(page, "All rows")
    exported = pd.read_csv(ui.download(page, "Download the table", tmp_path))
    np.testing.assert_allclose(exported["anomaly_score"], scores, atol=1e-5)
    assert exported["anomaly_flag"].tolist() == (scores > threshold).tolist()
    assert exported["anomaly_mark"].dropna().to_dict() == walk.marks
