"""The installer's choices, with a stand-in for pip."""

import tomllib
from subprocess import CompletedProcess

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import tasks

PROJECT = tomllib.loads((tasks.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Gives the list to which each call of pip adds its source: "own", "pytorch" or "requirements"."""

    def make(system="Linux", processor="x86_64", cpu_build_in=None, torch=""):
        calls = []

        def run(command, **options):
            if "pip" not in command:
                return CompletedProcess(command, 0, torch)
            if "-r" in command:
                calls.append("requirements")
                return CompletedProcess(command, 0)
            assert command[-1].endswith("+cpu")
            calls.append("pytorch" if tasks.CPU_INDEX in command and "--timeout" in command else "own")
            return CompletedProcess(command, int(calls[-1] != cpu_build_in))

        monkeypatch.setattr(tasks, "VENV", tmp_path)
        monkeypatch.setattr(tasks.venv, "create", lambda *arguments, **options: None)
        monkeypatch.setattr(tasks.platform, "system", lambda: system)
        monkeypatch.setattr(tasks.platform, "machine", lambda: processor)
        monkeypatch.setattr(tasks.subprocess, "run", run)
        return calls

    return make


@pytest.mark.parametrize(
    ("kind", "tried", "warned"),
    [
        ({"cpu_build_in": "own"}, ["own"], False),
        ({"cpu_build_in": "pytorch"}, ["own", "pytorch"], False),
        ({"cpu_build_in": "pytorch", "torch": "2.7.0+cpu"}, ["own", "pytorch"], False),
        ({}, ["own", "pytorch"], True),
        ({"torch": "2.13.0"}, [], False),
        ({"system": "Windows", "processor": "AMD64"}, [], False),
        ({"system": "Darwin", "processor": "arm64"}, [], False),
    ],
)
def test_the_cpu_build_is_sought_first_and_all_is_installed_once(machine, capsys, kind, tried, warned):
    calls = machine(**kind)
    tasks.install(tools=False)
    tasks.install(tools=False)
    assert calls == [*tried, "requirements"]
    assert ("3 GB larger" in capsys.readouterr().out) == warned


def test_an_unsupported_machine_is_told_before_anything_is_installed(machine, monkeypatch):
    calls = machine("Darwin")
    with pytest.raises(SystemExit, match="Intel Macs"):
        tasks.install(tools=False)
    monkeypatch.setattr(tasks.sys, "version_info", (3, 14, 0))
    with pytest.raises(SystemExit, match=r"3\.11, 3\.12 or 3\.13"):
        tasks.install(tools=False)
    assert calls == []


def test_the_installer_and_the_package_admit_the_same_pythons():
    admitted = SpecifierSet(PROJECT["requires-python"])
    assert tuple((3, minor) for minor in range(20) if f"3.{minor}" in admitted) == tasks.PYTHON_VERSIONS


def test_every_dependency_has_a_tested_version_in_its_range():
    lines = (tasks.ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = [line.split()[0].split("==") for line in lines if "==" in line]
    tested = {canonicalize_name(name): version for name, version in pins}
    for needed in map(Requirement, PROJECT["dependencies"]):
        assert tested[canonicalize_name(needed.name)] in needed.specifier
