"""Set up .venv and work in it, on any system: python tasks.py run | test | lint | install [ARGUMENTS]"""

import os
import platform
import subprocess
import sys
import venv
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).absolute().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
PYTHON_VERSIONS = ((3, 11), (3, 12), (3, 13))  # gensim has no build for 3.14
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
INSTALL = (PYTHON, "-m", "pip", "install", "--quiet")


def check_machine() -> None:
    if sys.version_info[:2] not in PYTHON_VERSIONS:
        sys.exit(
            f"textad needs Python 3.11, 3.12 or 3.13, and this is {platform.python_version()}. "
            "Name another, as in `make run PYTHON=python3.13` or `py -3.13 tasks.py run`."
        )
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        sys.exit(
            "textad doesn't run on Intel Macs, for which PyTorch is no longer built. "
            "On Apple Silicon, use a Python made for arm64."
        )


def run(*command: str) -> None:
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def attempt(*command: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def install_cpu_torch() -> None:
    """On Linux, PyPI's torch brings 3 GB of CUDA libraries, and can't be imported without them."""
    present = attempt(
        PYTHON, "-c", "import importlib.metadata as m; print(m.version('torch'))"
    ).stdout.strip()
    if platform.system() != "Linux" or (present and not present.endswith("+cpu")):
        return  # PyPI's is the CPU build, or a GPU build was chosen
    pins = (ROOT / "requirements.txt").read_text(encoding="utf-8").split()
    wanted = next(pin for pin in pins if pin.startswith("torch==")) + "+cpu"
    # pip's own sources come first, since a mirror or a folder of wheels may hold it.
    for source in ((), ("--index-url", CPU_INDEX, "--timeout", "15", "--retries", "1")):
        if attempt(*INSTALL, "--no-deps", *source, wanted).returncode == 0:
            return
    print(
        f"No CPU build of PyTorch could be had from {CPU_INDEX}. Taking PyPI's, about 3 GB larger.",
        flush=True,
    )


def stamp(*files: str) -> Path:
    """A file whose presence says that what `files` now ask for is installed."""
    return (
        VENV / f".installed-{sha256(b''.join((ROOT / file).read_bytes() for file in files)).hexdigest()[:16]}"
    )


def install(tools: bool) -> None:
    app_files = ("requirements.txt", "pyproject.toml")
    app, development = stamp(*app_files), stamp(*app_files, "requirements-dev.txt")
    if not app.exists():
        check_machine()
        print("Installing into .venv, which takes a few minutes the first time.", flush=True)
        for outdated in VENV.glob(".installed-*"):
            outdated.unlink()
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        install_cpu_torch()
        run(*INSTALL, "-r", "requirements.txt", "-e", ".")
        app.touch()
    if tools and not development.exists():
        run(*INSTALL, "-r", "requirements-dev.txt")
        development.touch()


def main(task: str = "", *arguments: str) -> None:
    commands = {
        "install": [],
        "run": [["textad", *arguments]],
        "test": [["pytest", "--numprocesses=2", "--dist=loadfile", *arguments]],
        "lint": [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]],
    }
    if task not in commands:
        sys.exit(__doc__)
    install(tools=task != "run")
    if task == "test":  # two tests run at once, and each one's idle threads would spin on the other's core
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    for name, *rest in commands[task]:
        program = str(Path(PYTHON).with_name(name))
        if task == "run" and os.name != "nt":  # in this process's place, so that ending it ends the server
            os.execv(program, [program, *rest])
        run(program, *rest)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
