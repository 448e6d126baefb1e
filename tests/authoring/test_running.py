"""`tabcourse run` and `tabcourse seeds`, on a miniature course."""

import os
import shutil
import subprocess
import sys

import pytest
from sheet_cases import COURSE

import tabcourse
from tabcourse import cli
from tabcourse.authoring import exercises, freshness
from tabcourse.authoring.course import read, write
from tabcourse.data import bundled


def command(course, *words):
    cli.main([*words, "--course", str(course.root)])


def test_run_stores_outputs_and_a_rerun_changes_nothing(course):
    command(course, "run")
    (chapter,), (solution,) = course.chapters, course.solutions
    assert read(chapter).cells[1].outputs[0].text == "42\n"
    assert read(course.sheet_of(solution)).cells[1].source == "answer = ..."
    before = chapter.read_bytes()
    command(course, "run", str(chapter))
    assert chapter.read_bytes() == before


@pytest.mark.parametrize(
    ("code", "cause"), [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "kernel died")]
)
def test_a_failure_names_its_cell_and_keeps_the_file(course, put, code, cause):
    (chapter,) = course.chapters
    put(chapter, "# The chapter", "x = 1", code)
    before = chapter.read_bytes()
    with pytest.raises(SystemExit, match=rf"(?s)notebooks/01-first.ipynb, cell 3 .*{cause}"):
        command(course, "run", str(chapter))
    assert chapter.read_bytes() == before


def test_a_bad_marker_names_its_cell_and_writes_nothing(course, put):
    put(course.root / "solutions/02-second.ipynb", "# The sheet", "# BEGIN SOLUTION\nx = 1")
    before = {path: path.read_bytes() for path in course.root.rglob("*.ipynb")}
    with pytest.raises(SystemExit, match="solutions/02-second.ipynb, cell 2"):
        command(course, "run")
    assert {path: path.read_bytes() for path in course.root.rglob("*.ipynb")} == before


@pytest.mark.parametrize("state", ["edited", "edited, without metadata", "damaged", "untouched"])
def test_only_an_untouched_sheet_is_regenerated(course, put, state):
    (solution,) = course.solutions
    exercises.regenerate(course, [solution])
    path = course.sheet_of(solution)
    sheet = read(path)
    if "edited" in state:
        sheet.cells[1].source = "answer = 'mine'"
    if "metadata" in state:
        sheet.metadata.clear()
    write(path, sheet)
    if state == "damaged":
        path.write_text(path.read_text()[:-30])
    before = path.read_bytes()
    put(solution, "# The sheet, revised", "answer = 2  # SOLUTION")
    notes = exercises.regenerate(course, [solution])
    assert (path.read_bytes() == before) == bool(notes) == (state != "untouched")
    if state == "untouched":
        assert exercises.earlier_lines(course.checks, "01").read_text() == "# The sheet\n"


def test_outputs_go_stale_with_their_code_data_pins_or_version(course, put, monkeypatch, tmp_path):
    (chapter,) = course.chapters
    put(chapter, "from tabcourse import data\nlen(data.load('stores'))")
    (pins := course.root / "requirements.txt").write_text("numpy==2.1\n")
    assert "its code" in freshness.changes(chapter, read(chapter))
    command(course, "run", str(chapter))

    notebook = read(chapter)
    notebook.cells[0].source += "  # a comment"
    pins.write_text("# A comment\nnumpy==2.1\n")
    assert freshness.changes(chapter, notebook) == []
    notebook.cells[0].source += "\n1"
    assert freshness.changes(chapter, notebook) == ["its code"]
    notebook = read(chapter)
    notebook.cells[0].outputs[0].data["text/plain"] = "401"
    assert freshness.changes(chapter, notebook) == ["its outputs"]

    pins.write_text("numpy==2.2\n")
    monkeypatch.setattr(tabcourse, "__version__", "99")
    monkeypatch.setattr(bundled, "FOLDER", shutil.copytree(bundled.FOLDER, tmp_path / "data"))
    (bundled.FOLDER / "stores.csv").write_text("other rows")
    assert freshness.changes(chapter, read(chapter)) == ["the pins", "the version", "stores"]


def test_a_harmless_edit_to_a_helper_changes_no_notebook(course, put, tmp_path):
    (chapter,) = course.chapters
    put(chapter, "from tabcourse import data\ndata.DOWNLOADED")
    command(course, "run", str(chapter))
    before = chapter.read_bytes()
    package = shutil.copytree(COURSE.root / "src", tmp_path / "src")
    shutil.copytree(COURSE.root / "data", tmp_path / "data")
    helper = package / "tabcourse/data/bundled.py"
    helper.write_text(helper.read_text().replace("_parsed", "_renamed"))
    words = ["run", "--changed", str(chapter), "--course", str(course.root)]
    program = f"from tabcourse.cli import main; main({words})"
    settings = os.environ | {"PYTHONPATH": str(package)}
    assert subprocess.check_output([sys.executable, "-c", program], env=settings) == b""
    assert chapter.read_bytes() == before


def test_seeds_reports_a_finding_that_was_luck(course, put):
    (chapter,) = course.chapters
    put(chapter, "from tabcourse import findings\nSEED = 0\nfindings.report((SEED < 2, 'Lucky.'))")
    with pytest.raises(SystemExit, match=r"(?s)^With seed 2.*Lucky"):
        command(course, "seeds", "--seed", "1", "--seed", "2")


def test_unknown_notebooks_and_folders_are_explained(course, tmp_path):
    with pytest.raises(SystemExit, match="not one of the course's notebooks"):
        command(course, "run", "77")
    with pytest.raises(SystemExit, match="no _toc.yml"):
        cli.main(["build", "--course", str(tmp_path)])


@pytest.mark.parametrize(
    ("module", "words"),
    [("yaml", ["build"]), ("jupyter_book", ["build"]), ("nbformat", ["samples", "1", "--out", "x"])]
    + [("ipykernel", ["run"]), ("jupyterlab", ["lab"]), ("psutil", ["grade", "x", "--out", "y"])],
)
def test_a_command_names_the_extra_that_it_lacks(course, module, words):
    program = f"import sys; sys.modules[{module!r}] = None; from tabcourse.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, *words], cwd=course.root, capture_output=True, text=True
    )
    assert f"{module} isn't installed" in done.stderr and '".[book]"' in done.stderr
    assert "Traceback" not in done.stderr


def test_a_notebook_that_lacks_keras_names_the_extra(course, put):
    put(course.chapters[0], "raise ModuleNotFoundError(\"No module named 'keras'\")")
    with pytest.raises(SystemExit, match=r"keras isn't installed.*\[models\]"):
        command(course, "run", str(course.chapters[0]))


@pytest.mark.slow
@pytest.mark.parametrize(("stream", "status"), [("stderr", 0), ("stdout", 1)])
def test_nbval_overlooks_a_new_warning_but_not_a_new_result(course, put, stream, status):
    (chapter,) = course.chapters
    put(chapter, f"import os, sys\nif 'NEW' in os.environ: print('new', file=sys.{stream})\n1")
    command(course, "run", str(chapter))
    shutil.copy(COURSE.root / "conftest.py", course.root)
    settings = os.environ | {"NEW": "1", "PYTHONPATH": str(COURSE.root / "tests")}
    words = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", chapter]
    assert subprocess.run(words, cwd=course.root, env=settings).returncode == status


def test_what_notebooks_import_needs_neither_tensorflow_nor_the_tools():
    code = (
        "import sys, tabcourse.cli; assert 'pandas' not in sys.modules\n"
        "from tabcourse import checks, data, findings, plots\n"
        "from tabcourse.checks import sheets\n"
        "[checks.start(number).summary() for number in sheets.numbers()]\n"
        "assert not {'tensorflow', 'keras', 'nbformat', 'tabcourse.authoring'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
