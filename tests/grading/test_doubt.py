"""Right work keeps its marks, or goes to a person. Only what is certainly wrong gets a final 0."""

import random
import re
import signal
import subprocess
import sys
import time

import openpyxl
import psutil
import pytest
from grading.kit import (
    ALL,
    DRAW,
    SHEET,
    SOLVED,
    TASK_1,
    code,
    give_marks,
    grade,
    needs_bubblewrap,
    read_csv,
    replaced,
    scores,
    write_folder,
)
from sheet_cases import COURSE

from tabcourse import data
from tabcourse.grading import samples
from tabcourse.grading.catalogue import Catalogue
from tabcourse.grading.marking import tasks, written
from tabcourse.grading.notebooks import Cell
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.runner import running

pytestmark = needs_bubblewrap
WAGE = data.load("wages").wage
SHARE = (WAGE.mean() > WAGE).mean()  # as students see it
FIRST_CELL = next(cell.text for cell in SOLVED if TASK_1 in cell.text)
BY_ROW_COUNT = replaced(TASK_1, f"share_below_mean = earns_less.sum() / {len(WAGE)}")


def mark(runner, notebook):
    return tasks.mark(runner, notebook, DRAW, Limits())


def task_1(text):
    return replaced(FIRST_CELL, text)


@pytest.mark.parametrize(
    "text",
    [
        f"%%capture\n%%time\n{FIRST_CELL}",
        f"# Timed\n%%capture shown --no-stderr\n\n%%timeit -n 1\n{FIRST_CELL}",
        FIRST_CELL + '\nprint(f"{wages["wage"].iloc[-1]:.2f} {{}} {len(wages["wage"])}")',
        FIRST_CELL + "\nprint(f'{wages['wage'].size}', f\"{1}\", 'f\"')",
        FIRST_CELL + "\nprint(typo)",
        f"import not_installed\n{FIRST_CELL}",
        f"from __future__ import annotations\ndef f(x: Unknown): return x\n{FIRST_CELL}\nf(1)",
        f"gpu = !nvidia-smi\n{FIRST_CELL}",
        f"share_below_mean = 1 / 0\n{FIRST_CELL}",
    ],
)
def test_right_work_passes(runner, text):
    assert mark(runner, task_1(text)).passed() == ALL


@pytest.mark.parametrize(
    ("notebook", "status", "words"),
    [
        (task_1(f"share_below_mean = {SHARE}"), "failed", "typed in"),
        (task_1(f"x = {SHARE:.6f}\nshare_below_mean = x"), "failed", "typed in"),
        (task_1("share_below_mean = 0.25"), "failed", "Compare each wage"),
        (task_1("share_below_mean = wages.wages"), "failed", "raised AttributeError"),
        (task_1("x = 1 / 0\nshare_below_mean = x"), "failed", "raised ZeroDivisionError"),
        (task_1("share_below_mean = ...\nx = 1 / 0"), "failed", "raised ZeroDivisionError"),
        (task_1("share_below_mean = (1"), "failed", "raised SyntaxError"),
        (task_1("share_below_mean = ..."), "not attempted", "Replace each"),
        (BY_ROW_COUNT, "unsure", "passes on the rows that the sheet hands out"),
        (task_1(f"wages.loc[{len(WAGE) - 1}]; share_below_mean = 1"), "failed", "Compare each"),
        (replaced(TASK_1, f"{TASK_1} + 0 * WAGE"), "failed", "NameError"),
        (replaced(TASK_1, f"{TASK_1} + 0 * wages.wage[{len(WAGE) - 1}]"), "unsure", "KeyError"),
        ([*SOLVED, code("share_below_mean = 1 / 0")], "unsure", "Only a value from before"),
        ([*SOLVED, code("share_below_mean *= 100")], "unsure", "a later cell changes"),
        (task_1(f"%%memit\n{FIRST_CELL}"), "unsure", "can't run %%memit"),
        (task_1("0.6\nshare_below_mean = _"), "unsure", "NameError"),
        (task_1("import math\nshare_below_mean = math.newer()"), "unsure", "AttributeError"),
        (task_1("share_below_mean = !echo 0.6"), "unsure", "a shell command"),
        (task_1("%run my_answers.py"), "unsure", "can't run %run"),
        (task_1("import mine\nshare_below_mean = mine.share()"), "unsure", "No module named"),
        (task_1("from pandas import newer\nshare_below_mean = newer()"), "unsure", "ImportError"),
        (task_1("share_below_mean = float(input())"), "unsure", "EOFError"),
        (
            task_1("share_below_mean = pd.read_csv('/content/drive/a.csv')"),
            "unsure",
            "No such file",
        ),
        (
            task_1("from google.colab import files\nshare_below_mean = files.upload()"),
            "unsure",
            "upload dialog",
        ),
        (task_1(f"{FIRST_CELL}\nawait something()"), "unsure", "SyntaxError"),
    ],
)
def test_a_task_is_failed_only_if_nothing_else_explains_it(runner, notebook, status, words):
    outcome = mark(runner, notebook)
    assert outcome.passed() == ALL - {1}
    assert outcome.tasks["1"][0] == status and words in outcome.tasks["1"][1]


@pytest.mark.parametrize("line", ['print(f"{"\\n".join("ab")}")', "type Share = float"])
def test_syntax_that_only_colab_takes_is_never_a_zero(runner, line):
    status, _ = mark(runner, task_1(f"{FIRST_CELL}\n{line}")).tasks["1"]
    assert status == ("passed" if sys.version_info >= (3, 12) else "unsure")


def test_a_blank_copy_with_a_comment_erases_nothing(runner):
    assert mark(runner, [*SOLVED, code("share_below_mean = ...  # TODO\n")]).passed() == ALL


def test_an_answer_that_is_cut_off_is_never_a_zero(runner):
    cut = """
from tabcourse.grading.rerun import progress
whole = progress.send
def send(channel, **message):
    channel.sendall(b'{"task": 2,\\n') if message.get("task") == 2 else whole(channel, **message)
progress.send = send
"""
    outcome = mark(runner, [*SOLVED, code(cut)])
    assert (outcome.passed(), outcome.having("unsure"), outcome.retry) == (ALL - {2}, {2}, True)


@pytest.mark.slow
def test_suspending_the_grader_costs_no_marks(course, tmp_path):
    """As Ctrl-Z does, for longer than a statement may take, with a large answer in flight."""
    folder = write_folder(
        tmp_path / "in", {"name.ipynb": [*SOLVED, code("import os\nos.system('sleep 1.25')")]}
    )
    words = ["grade", folder, "--out", tmp_path / "out", "--course", course.root, "--timeout", "6"]
    program = [sys.executable, "-c", "from tabcourse.cli import main; main()"]
    with subprocess.Popen([*program, *words, "--draw", str(DRAW)]) as grader:
        while not any(
            p.info["cmdline"] == ["sleep", "1.25"] for p in psutil.process_iter(["cmdline"])
        ):
            assert grader.poll() is None
            time.sleep(0.05)
        grader.send_signal(signal.SIGSTOP)
        time.sleep(13)
        grader.send_signal(signal.SIGCONT)
    (row,) = read_csv(tmp_path / "out/gradebook.csv")
    assert (row["auto_score"], row["notes"].count("stopped")) == ("12", 0)


def test_a_person_settles_a_task_in_the_marks_sheet(course, tmp_path):
    folder, out = write_folder(tmp_path / "in", {"a_1_500_x.ipynb": BY_ROW_COUNT}), tmp_path / "out"
    options = ["--no-written", "--draw", DRAW]
    assert scores(grade(course, folder, out, *options)) == {"a": ("to mark", "11")}
    assert len(read_csv(out / "upload/01-canvas-grades.csv")) == 1
    assert "Task 1 is for you to mark" in (out / "report.html").read_text()
    (_, row) = openpyxl.load_workbook(out / "marks.xlsx").active.values
    assert row[0].startswith("011. ") and "earns_less.sum()" in row[2] and "passes on" in row[7]

    give_marks(out, 0.5, "Count the rows with len")
    assert scores(grade(course, folder, out, *options)) == {"a": ("graded", "11.5")}
    assert "Count the rows with len" in (out / "feedback/01/a.html").read_text()


@pytest.mark.slow
def test_a_learning_rate_that_suits_the_students_rows_goes_to_a_person():
    """With 90% of the rows there are fewer steps, and the bias stops short."""
    exercise = Catalogue(COURSE).find("04")
    solved = samples.attempt(exercise)
    cell = next(c.text for c in solved if c.is_code and "history = model.fit" in c.text)
    slower = re.sub(r"epochs=\d+", "epochs=15", re.sub(r"Adam\(.*?\)", "Adam(0.9)", cell))
    with running(exercise, "bubblewrap", [COURSE.root]) as runner:
        outcome = mark(runner, replaced(cell, slower, solved))
    assert (outcome.having("unsure"), outcome.having("failed")) == ({2}, set())


def in_a_code_cell(change):
    def edit(notebook, chance):
        at = chance.choice([i for i, c in enumerate(notebook) if c.is_code and "%" not in c.text])
        return [*notebook[:at], code(change(notebook[at].text)), *notebook[at + 1 :]]

    return edit


def new_cell(cell):
    def edit(notebook, chance):
        at = chance.randrange(len(notebook) + 1)
        return [*notebook[:at], cell or notebook[at - 1], *notebook[at:]]

    return edit


HARMLESS = [
    in_a_code_cell(lambda text: f"%%time\n{text}"),
    in_a_code_cell(lambda text: f"%%capture\n%%time\n{text}"),
    in_a_code_cell(lambda text: f"# My notes: x = (\n{text}\n\n"),
    in_a_code_cell(lambda text: f"!pip install -q seaborn\n%matplotlib inline\n{text}"),
    in_a_code_cell(lambda text: text + '\nprint(f"{ {"a": 1}["a"] }", "é → ✓")'),
    in_a_code_cell(lambda text: f"{text}\nprint(a_typo)"),
    in_a_code_cell(lambda text: f"{text};"),
    in_a_code_cell(lambda text: "\n".join(f"  {line}" for line in text.splitlines())),
    in_a_code_cell(lambda text: text.replace("SEED = 0", "SEED = 7")),
    new_cell(None),
    new_cell(code("")),
    new_cell(code("this is not Python at all")),
    new_cell(code("len?")),
    new_cell(code("import not_installed")),
    new_cell(code("%%html\n<b>Mine</b>")),
    new_cell(code("import sys; sys.exit()")),
    new_cell(code("from google.colab import drive\ndrive.mount('/content/drive')")),
    new_cell(Cell(False, "## My own heading\n\nSome notes.")),
    lambda notebook, _: [cell for cell in notebook if not cell.text.startswith("sheet.")],
    lambda notebook, _: [cell for cell in notebook if cell.is_code or "**Answer" in cell.text],
]


@pytest.mark.parametrize("seed", range(20))
def test_harmless_edits_never_lower_a_grade(runner, seed):
    chance, notebook = random.Random(seed), SOLVED
    for edit in [HARMLESS[seed], *chance.choices(HARMLESS, k=4)]:
        notebook = edit(notebook, chance)
    assert mark(runner, notebook).passed() == ALL
    found = written.answers(SHEET, notebook)
    assert all(q.model_answer[:40] in found[q.letter].text for q in SHEET.questions)
