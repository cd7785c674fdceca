import json
from pathlib import Path

import pytest

ESSAY = (Path(__file__).parents[2] / "assets" / "sample_document.txt").read_text(encoding="utf-8")
FOUND = {"borders": [ESSAY.index("The efficacy of"), ESSAY.index("What I would do")]}
OWN = '{\n  "borders": [900],\n  "checked by": "me"\n}\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "essays").mkdir()
    (tmp_path / "essays" / "a.txt").write_bytes(ESSAY.encode())
    return tmp_path / "essays"


@pytest.fixture
def run(textad, folder):
    def run(*options, out=folder):
        code, output = textad("breaches", folder, "--out", out, "--encoder", "corpus", *options)
        assert code == 0, output
        return output

    return run


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize("content", [OWN, '{"borders": [900]}', "not JSON"])
def test_a_differing_truth_file_is_kept(run, folder, content):
    (folder / "a.truth").write_text(content)
    assert "a.kept-1.truth" in run()
    assert json.loads((folder / "a.truth").read_text()) == FOUND
    assert "kept" not in run().replace(str(folder), "")
    assert "a.kept-2.truth" in run("--threshold", 1000)
    assert (folder / "a.kept-1.truth").read_text() == content
    assert names(folder) == {"a.txt", "a.truth", "a.kept-1.truth", "a.kept-2.truth"}


def test_a_truth_file_that_agrees_is_left_alone(run, folder):
    content = json.dumps(FOUND | {"checked by": "me"})
    (folder / "a.truth").write_text(content)
    run()
    assert (names(folder), (folder / "a.truth").read_text()) == ({"a.txt", "a.truth"}, content)


def test_reports_are_no_documents_and_answers_no_truth(run, folder):
    run("--report")
    run("--report")
    assert names(folder) == {"a.txt", "a.truth", "a.report.html"}
    assert "WinF" not in (folder / "a.report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("out", "content"), [("essays", OWN), ("elsewhere", '{"borders": [900]}')])
def test_the_report_is_scored_against_a_persons_truth_file(run, folder, out, content):
    (folder / "a.truth").write_text(content)
    for _ in range(2):
        assert "scored against" in run("--report", out=folder.with_name(out))
        report = (folder.with_name(out) / "a.report.html").read_text(encoding="utf-8")
        assert "WinF" in report and "True borders (character offsets): 900." in report
