"""Publish the course on loopback, and run its notebooks in a stand-in for Colab.

    python compatibility/colab.py STAND_IN_PYTHON [NN ...]

`make colab` makes the stand-in and runs this. Each notebook starts in an empty folder without the
course's package, and has to install it from its own first cell, changing nothing already there.
"""

import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import canonicalize_name
from rehearsal import published_locally

from tabcourse.authoring.course import Course, label, read
from tabcourse.authoring.execution import execute
from tabcourse.authoring.running import run_all
from tabcourse.errors import CourseError


def ask(python: Path, expression: str, **settings: str) -> list[str]:
    code = f"import json, site; print(json.dumps({expression}))"
    return json.loads(subprocess.check_output([python, "-c", code], env=os.environ | settings))


def packages(folders: list[str]) -> set[str]:
    return {canonicalize_name(found.name) for found in distributions(path=folders)}


def run_notebook(path: Path, python: Path, already_there: set[str]) -> None:
    # pip installs into a user folder that only this notebook sees, so each one starts clean.
    with TemporaryDirectory() as home:
        added_to = ask(python, "[site.getusersitepackages()]", PYTHONUSERBASE=home)
        Path(added_to[0]).mkdir(parents=True)
        expect = "not attempted" if path.parent.name == "exercises" else "passed"
        execute(read(path), path, expect, PYTHONUSERBASE=home, PIP_USER="1")
        added = packages(added_to)
    if "tabcourse" not in added:
        raise CourseError(f"{label(path)} ran without installing the course's wheel.")
    if added & already_there:
        raise CourseError(f"{label(path)} replaced {sorted(added & already_there)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the notebooks in a stand-in for Colab.")
    parser.add_argument("python", type=lambda text: Path(text).absolute())
    parser.add_argument("numbers", nargs="*", help="units to run, such as 04; default: all")
    args = parser.parse_args()
    with ExitStack() as stack:
        temporary = stack.enter_context(TemporaryDirectory())
        edition = Path(temporary) / "edition"
        stack.enter_context(published_locally(Course.find(Path(__file__)), edition))

        kernel = [args.python, "-m", "ipykernel", "install", "--prefix", temporary]
        subprocess.run(kernel, check=True, capture_output=True)
        os.environ["JUPYTER_PATH"] = str(Path(temporary, "share", "jupyter"))
        already_there = packages(ask(args.python, "site.getsitepackages()"))
        paths = [p for n in args.numbers or [""] for p in sorted(edition.glob(f"*/{n}*.ipynb"))]
        if not paths:
            raise CourseError(f"No published notebook is numbered {args.numbers}.")
        jobs = {label(p): partial(run_notebook, p, args.python, already_there) for p in paths}
        run_all(jobs, workers=None)


if __name__ == "__main__":
    try:
        main()
    except CourseError as error:
        sys.exit(str(error))
