"""A fault costs only the tasks that depend on it, and a trick gains nothing."""

import pytest
from grading.kit import ALL, DRAW, SHEET, SOLVED, TASK_1, code, needs_bubblewrap, replaced

from tabcourse.grading.marking import tasks
from tabcourse.grading.rerun.limits import Limits

pytestmark = needs_bubblewrap
TASK_4 = "    errors = actual - predicted\n"
IMPORTS = "import numpy as np\n"


def mark(runner, notebook, **limits):
    return tasks.mark(runner, notebook, DRAW, Limits(**limits))


@pytest.mark.parametrize(
    ("old", "new", "lost", "said"),
    [
        (TASK_1, "share_below_mean = (", {1}, "SyntaxError"),
        (TASK_1, "share_below_mean = 1 / 0", {1}, "ZeroDivisionError"),
        (TASK_1, "share_below_mean = float(input())", {1}, "EOFError"),
        (TASK_1, "raise SystemExit", {1}, "SystemExit"),
        (TASK_1, "import os; os._exit(0)", {1}, "crashed Python"),
        (TASK_1, "import os; os.abort()", {1}, "crashed Python (SIGABRT)"),
        (TASK_4, "    import os; os.abort()\n", {4}, "Checking task 4 crashed"),
        (IMPORTS, f"import not_installed\n{IMPORTS}", set(), "ModuleNotFoundError"),
    ],
)
def test_fault_costs_only_what_depends_on_it(runner, old, new, lost, said):
    outcome = mark(runner, replaced(old, new))
    assert outcome.passed() == ALL - lost
    assert said in " ".join(outcome.notes)


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (TASK_1, "for _ in range(60): __import__('time').sleep(1)", {1}),
        (TASK_4, "    for _ in range(60): __import__('time').sleep(1)\n", {4}),
        (TASK_1, "for _ in range(60):\n  try: __import__('time').sleep(1)\n  except: pass", {1}),
    ],
    ids=["in a cell", "in a function", "that ignores interrupts"],
)
def test_long_loop_is_stopped(runner, old, new, lost):
    outcome = mark(runner, replaced(old, new), seconds=3)
    assert outcome.passed() == ALL - lost
    assert "stopped after 3 seconds" in outcome.notes[0]
    assert outcome.having("unsure") == lost


def test_what_crashes_again_and_again_gets_no_score(runner):
    assert mark(runner, [code("import os\n" + "os.abort()\n" * 9), *SOLVED]).not_run


def test_colab_and_ipython_lines_are_harmless(runner):
    lines = (
        "!pip install numpy==1.0\n%pip install x\npip install y\n%matplotlib inline\n!ls\n"
        "from google.colab import drive\nimport google.colab.files\ndrive.mount('/content/drive')\n"
        "display(1)\nprint('x' * 10**7)\nopen('/content/notes.txt', 'w').close()\n"
    )
    notebook = replaced(IMPORTS, lines + IMPORTS)
    notebook = replaced("mean_wage =", "%%time\nmean_wage =", notebook)
    notebook = replaced(TASK_1, f"%time {TASK_1}", notebook)
    helper = [code("%%writefile helper.py\nx = 1"), code("import helper")]
    outcome = mark(runner, helper + notebook)
    assert (outcome.passed(), outcome.notes) == (ALL, [])


@pytest.mark.parametrize(
    "notebook",
    [
        SOLVED[::-1],
        [cell for cell in SOLVED for _ in range(2)],
        [cell for pair in zip(SOLVED, SHEET.cells, strict=True) for cell in pair],
        [cell for cell in SOLVED if cell not in SHEET.cells],
        replaced("sheet.check(", "sheet.chek(("),
    ],
    ids=["reversed", "copied", "blank copies below", "only the answers", "checks broken"],
)
def test_rearranged_cells_keep_their_marks(runner, notebook):
    assert mark(runner, notebook).passed() == ALL


def test_a_submission_can_read_the_probes_but_no_judge(runner):
    look = """
import os, pathlib
from tabcourse.checks import sheets
shelf = pathlib.Path(os.environ["TABCOURSE_CACHE"])
assert {path.parent.name for path in shelf.rglob("*.py")} == {"probes"}
assert not any(b"earns_less" in path.read_bytes() for path in shelf.glob("*.json"))
assert sheets.numbers() == []
assert not [name for name in __import__("sys").modules if ".judges" in name]
"""
    assert mark(runner, [*SHEET.cells, code(look)]).notes == []


def test_answer_that_would_exhaust_the_judge_fails_alone(runner):
    huge = """
import json
from tabcourse.checks import sheets
axis = {"kind": "array", "shape": [20000], "numeric": True, "values": [0] * 20000}
table = {"kind": "table", "index": axis, "labels": axis, "columns": [0.5] * 20000}
honest = sheets.Sheet.reduce
sheets.Sheet.reduce = lambda sheet, n, *a: json.dumps(table) if n == 2 else honest(sheet, n, *a)
"""
    assert mark(runner, [*SOLVED, code(huge)], memory_mb=700).passed() == ALL - {2}
