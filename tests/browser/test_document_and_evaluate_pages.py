import json
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import harness as ui
from textad import BreachDetector, read_document

ESSAY = ui.ROOT / "assets" / "sample_document.txt"


@pytest.fixture
def essays(tmp_path):
    borders = BreachDetector().fit(read_document(ESSAY)).borders_
    shutil.copy(ESSAY, tmp_path / "mixed.txt")
    (tmp_path / "mixed.truth").write_text(json.dumps({"borders": borders}))
    (tmp_path / "short.txt").write_text("One sentence.")
    return [tmp_path / name for name in ("mixed.txt", "mixed.truth", "short.txt")]


def test_a_class_of_essays(serve, page, essays, tmp_path):
    page.goto(f"{serve().url}/document")
    ui.upload(page, essays)
    ui.click(page, "Analyse")
    ui.finish(page, "Changes found in 1 of 2 documents")
    page.get_by_test_id("stDataFrame").click(position={"x": 100, "y": 85})
    ui.finish(page, "Too short to tell")
    ui.click(page, "All documents")
    ui.choose(page, "Open", "mixed.txt")
    ui.finish(page, "1 passage reads differently")
    expect(page.get_by_text("wholly by another hand")).to_be_visible()
    expect(page.locator(".ta-linked figure image")).to_be_attached()
    expect(page.get_by_test_id("stMetric").filter(has_text="WinF")).to_contain_text("1.00")
    assert json.loads(ui.download(page, re.compile("Borders"), tmp_path).read_text()) == json.loads(
        essays[1].read_text()
    )
    assert read_document(ESSAY).sha256 in ui.download(page, "Report", tmp_path).read_text()

    selected = page.locator(".ta-linked span[style*=outline]")
    mark = page.locator("path[aria-label='Selected sentence']")
    page.locator("rect[data-sentence='60']").click()
    expect(selected).to_have_attribute("data-sentence", "60")
    expect(selected).to_be_in_viewport()
    drawn = mark.get_attribute("d")
    page.locator("span[data-sentence='5']").click()
    expect(page.get_by_role("status").filter(has_text="Sentence 6:")).to_be_visible()
    expect(mark).not_to_have_attribute("d", drawn)
    ui.slide(page, "Breach threshold", "End")
    expect(ui.answer(page)).to_have_text("No change of style found")
    ui.alerts(page, "the check missed")
    expect(page.get_by_text("Strongest candidate: sentences")).to_be_visible()
    ui.slide(page, "Breach threshold", "Home")
    expect(page.get_by_text("quotation, left out")).to_be_visible()
    ui.pick(page, "Leave out quotations")
    expect(page.get_by_text("quotation, left out")).to_have_count(0)
    ui.pick(page, "Outlying sentences")
    ui.finish(page, "stand")
    expect(page.locator(".ta-over")).to_have_text("mixed.txt")


def test_training_an_encoder_and_adopting_a_threshold(serve, page, essays, tmp_path):
    page.goto(f"{serve().url}/document")
    ui.upload(page, essays)
    ui.expand(page, "Advanced")
    ui.click(page, "Train a skip-thought encoder")
    ui.finish(page, "ready")
    ui.click(page, "Use it")
    ui.click(page, "Analyse")
    ui.finish(page, "Sentences ranked in 2 documents")

    ui.go(page, "Evaluate")
    ui.pick(page, "Documents with known borders")
    ui.upload(page, essays)
    ui.click(page, "Evaluate")
    ui.finish(page, "Best WinF 1.00")
    best = pd.read_csv(ui.download(page, "Best thresholds", tmp_path))
    assert len(best) == 6
    threshold = page.get_by_role("button", name="on the Document page").inner_text().split()[1]
    ui.click(page, "on the Document page")
    ui.click(page, "Check documents with it")
    ui.click(page, "Analyse")
    ui.finish(page, "2 documents")
    ui.choose(page, "Open", "mixed.txt")
    expect(page.get_by_text(f"Threshold {threshold}, adopted")).to_be_visible()


def test_evaluating_a_labelled_upload(serve, page, sample_path, tmp_path):
    page.goto(f"{serve().url}/evaluate")
    ui.upload(page, sample_path)
    ui.choose(page, "Label column", "channel")
    ui.click(page, "Evaluate")
    ui.finish(page, "ranks best")
    expect(page.get_by_text("preset: default; seed: 0; label column: channel")).to_be_visible()
    expect(page.locator(".js-plotly-plot .legendtext")).to_have_count(4)
    table = pd.read_csv(ui.download(page, "AUROC table", tmp_path))
    assert list(table.columns) == ["normal class", "svm-mean", "cvdd-3", "auto", "c*"] and len(table) == 4
