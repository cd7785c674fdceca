"""The docs' examples run as they are written, and their links lead somewhere."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.browser.harness import free_port

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8").replace("\\\n", ""))


def end(process):
    for one in [*psutil.Process(process.pid).children(recursive=True), process]:
        one.kill()
    process.wait()


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"sh", "python"} & dict(blocks(page)).keys()],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, textad, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    names, port = {}, str(free_port())
    with ExitStack() as background:
        for language, code in blocks(page):
            if language == "python":
                exec(code, names)
            for line in code.replace("8786", port).splitlines() if language == "sh" else ():
                program, *arguments = shlex.split(line, comments=True)
                if arguments[-1] == "&":
                    background.callback(
                        end, subprocess.Popen([sys.executable, "-m", program, *arguments[:-1]])
                    )
                else:
                    status, printed = textad(*arguments)
                    assert (program, status) == ("textad", 0), printed


def test_no_example_is_left_out_of_those_that_run():
    plain = [
        line
        for page in PAGES
        for language, code in blocks(page)
        if not language
        for line in code.splitlines()
    ]
    assert [line for line in plain if not line.startswith(("make ", "py tasks.py ", "bash .ci/run"))] == []


@pytest.mark.parametrize(
    "command",
    sorted(
        {one for page in PAGES for one in re.findall(r"`([^`\n]* DATA\b[^`\n]*)`", page.read_text("utf-8"))}
    ),
)
def test_a_command_that_needs_the_benchmark_data_is_understood(command, textad, monkeypatch):
    """Most take many minutes, so they stop once their arguments are read."""
    if (parts := shlex.split(command))[0] == "textad":
        assert textad(*parts[1:], "--help")[0] == 0
        return
    monkeypatch.setattr(sys, "argv", [*parts[2:], "--help"])
    monkeypatch.delitem(sys.modules, parts[2], raising=False)
    with pytest.raises(SystemExit) as ended:
        runpy.run_module(parts[2], run_name="__main__")
    assert ended.value.code == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], path
