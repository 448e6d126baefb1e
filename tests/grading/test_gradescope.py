"""The Gradescope bundle, run in a folder laid out as Gradescope's documentation describes."""

import json
import subprocess
import sys
import zipfile

import pytest
from grading.kit import SOLVED, TASK_1, USED_THE_MEAN, code, replaced, write_folder

from tabcourse.cli import main
from tabcourse.grading import gradescope


@pytest.fixture(scope="module")
def root(course, tmp_path_factory):
    root = tmp_path_factory.mktemp("autograder")
    main(["gradescope", "01", "--out", str(root / "a.zip"), "--course", str(course.root)])
    with zipfile.ZipFile(root / "a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert not [name for name in archive.namelist() if b"earns_less.mean" in archive.read(name)]
        archive.extractall(root / "source")
    return root


def results(root, notebook):
    write_folder(root / "submission", {"any.ipynb": notebook})
    return gradescope.results(root, "none")


def test_the_bundle_grades_from_its_own_files(root):
    for script in ("setup.sh", "run_autograder"):
        subprocess.run(["bash", "-n", root / "source" / script], check=True)
    write_folder(root / "submission", {"any.ipynb": USED_THE_MEAN})
    program = (
        "import json, pathlib; from tabcourse.grading import gradescope as g;"
        "assert pathlib.Path.cwd() in pathlib.Path(g.__file__).parents;"
        "print(json.dumps(g.results(pathlib.Path('..'), 'none')))"
    )
    marked = json.loads(
        subprocess.check_output([sys.executable, "-c", program], cwd=root / "source")
    )
    assert [(test["score"], test["max_score"]) for test in marked["tests"]] == [
        *[(1, 1), (2, 2), (2, 2), (2, 2)],
        *[(0, 2), (0, 3)],
    ]
    assert "You used the mean" in marked["tests"][4]["output"]
    assert "NOT FINAL" not in marked["output"]


def test_another_sheet_or_an_empty_file_is_not_graded(root, catalogue):
    assert "NOT GRADED" in (said := results(root, b"")["output"]) and "empty" in said
    assert "No copy of sheet 01" in results(root, catalogue.find("02").cells)["output"]


def test_a_task_in_doubt_says_so(root):
    found = results(root, replaced(TASK_1, "share_below_mean = float(input())"))
    assert found["output"].startswith("NOT FINAL: a person has to mark task 1.")


def test_too_small_a_container_names_the_setting(root, tmp_path, monkeypatch):
    monkeypatch.setattr(gradescope, "MEMORY_LIMITS", [tmp_path / "memory.max"])
    (tmp_path / "memory.max").write_text(f"{128 * 2**20}\n")
    assert "Autograder Settings" in results(root, SOLVED)["output"]


def test_it_reports_before_gradescope_would_stop_it(root, monkeypatch):
    assert gradescope.MOST_SECONDS < 600
    monkeypatch.setattr(gradescope, "MOST_SECONDS", 1)
    said = results(root, [code("import time; time.sleep(50)"), *SOLVED])["output"]
    assert "NOT GRADED" in said and "out of time" in said
