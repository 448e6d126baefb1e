"""The commands, as an instructor uses them."""

import html
import re
import shutil
import zipfile

import nbformat
import pytest
from grading.kit import (
    DRAW,
    SHEET,
    SOLVED,
    USED_THE_MEAN,
    answered,
    give_marks,
    grade,
    needs_bubblewrap,
    read_csv,
    replaced,
    scores,
    write_folder,
    write_zip,
)

from tabcourse.cli import main
from tabcourse.grading import store
from tabcourse.grading.marking import tasks

HOSTILE = "=1+1<img src=x>"
CLASS = {
    "one_11_501_a.ipynb": answered("<script>alert(1)</script>"),
    "two_12_502_a.ipynb": USED_THE_MEAN,
    "three_13_503_a.ipynb": b"",
    "Zoë Four_77_assignsubmission_file_/a.ipynb": SHEET.cells,
    f"{HOSTILE}.ipynb": USED_THE_MEAN,
}


@pytest.fixture(scope="module")
def graded_once(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    grade(course, write_zip(folder / "class.zip", CLASS), folder / "out")
    return folder


@pytest.fixture
def graded(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "moved")


@needs_bubblewrap
def test_grade_mark_and_grade_again(course, graded, capsys):
    out = graded / "out"
    assert scores(grade(course, graded / "class.zip", out)) == {
        f"'{HOSTILE}": ("to mark", "7"),
        "one": ("to mark", "12"),
        "three": ("unreadable", ""),
        "two": ("to mark", "7"),
        "Zoë Four": ("graded", "0"),
    }
    assert [row["Student"] for row in read_csv(out / "upload/01-canvas-grades.csv")][1:] == [
        "Zoë Four"
    ]

    give_marks(out, 1.5, "Say <why>")
    assert scores(grade(course, graded / "class.zip", out))["one"] == ("graded", "15")
    assert capsys.readouterr().out.count("Notebooks run: 0.") == 2
    assert "Say &lt;why&gt;" in (out / "feedback/01/one.html").read_text()

    canvas = read_csv(out / "upload/01-canvas-grades.csv")
    assert list(canvas[0]) == [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        SHEET.title,
    ]
    rows = [(row["Student"], row["ID"], row[SHEET.title]) for row in canvas]
    assert rows[0] == ("Points Possible", "", "16")
    assert rows[2:4] == [("one", "11", "15"), ("two", "12", "10")]
    moodle = read_csv(out / "upload/01-moodle-grades.csv")[-1]
    assert (moodle["Identifier"], moodle["Grade"]) == ("Participant 77", "3")
    assert "Last modified (grade)" in moodle
    with zipfile.ZipFile(out / "upload/01-canvas-feedback.zip") as archive:
        assert archive.namelist() == [f"student_{n}_{n + 490}_feedback.ipynb" for n in (11, 13, 12)]
        sent = nbformat.reads(archive.read("student_11_501_feedback.ipynb").decode(), 4)
    nbformat.validate(sent)
    assert "15 of 16 points" in sent.cells[0].source and "&lt;script&gt;" in sent.cells[0].source
    assert "\n" not in sent.cells[0].source
    assert (out / "upload/01-canvas-grades.csv").read_bytes().startswith(b'"Student"')
    assert "Zoë".encode() in (out / "upload/01-canvas-grades.csv").read_bytes()
    with zipfile.ZipFile(out / "upload/01-moodle-feedback.zip") as archive:
        assert archive.namelist() == ["Participant_77_assignsubmission_file_/feedback.html"]


@needs_bubblewrap
def test_pages_give_hints_but_no_solutions_and_keep_text_as_text(graded):
    pages = {path.name: path.read_text() for path in (graded / "out").rglob("*.html")}
    assert not [name for name, page in pages.items() if re.search("<script|<img", page)]
    assert "&lt;script&gt;" in pages["answers.html"]
    assert "You used the mean" in pages["two.html"]
    assert "<b>2 ×</b> You used the mean" in pages["report.html"]
    assert "This is not a zero" in pages["three.html"]
    for secret in ("1 point: the two parts", "sorted by region", "earns_less"):
        assert secret not in pages["Zoë_Four.html"]
    assert "1 point: the two parts" in pages["answers.html"]
    assert SHEET.questions[0].text[:40] in html.unescape(pages["two.html"])
    first = pages["report.html"].partition("Look at these first")[2].partition("</table>")[0]
    assert "Zoë Four" in first and "No task passed" in first and ">one<" not in first


@needs_bubblewrap
def test_interrupted_run_resumes(course, graded, monkeypatch, capsys):
    late = {f"late{n}.ipynb": replaced("SEED = 0", f"SEED = {n}") for n in (1, 2, 3)}
    folder, out = write_folder(graded / "late", late), graded / "out"
    before, mark, calls = (out / "gradebook.csv").read_bytes(), tasks.mark, []

    def interrupt_the_second(*args):
        calls.append(args)
        if len(calls) > 1:
            raise KeyboardInterrupt
        return mark(*args)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(tasks, "mark", interrupt_the_second)
        grade(course, folder, out, "--jobs", 1)
    assert (out / "gradebook.csv").read_bytes() == before
    book = grade(course, folder, out, "--no-written")
    book = {student: row for student, row in book.items() if student.startswith("late")}
    assert "Notebooks run: 2." in capsys.readouterr().out
    assert {(row["status"], row["score"], row["max_score"]) for row in book.values()} == {
        ("graded", "12", "12")
    }
    assert len(list(out.glob("feedback/*/*"))) == len(CLASS) + 3


@needs_bubblewrap
def test_work_saved_in_exercises_changes_no_grade(course, graded, tmp_path):
    clean = grade(course, graded / "class.zip", graded / "out")
    used = type(course)(shutil.copytree(course.root, tmp_path / "course"))
    filled = replaced("earns_less", "my_secret_code", answered("<script>alert(1)</script>"))
    write_folder(used.root, {f"exercises/{SHEET.name}.ipynb": filled})
    shutil.copy(used.solutions[0], used.root / f"solutions/{SHEET.name}-Copy1.ipynb")
    assert grade(used, graded / "class.zip", tmp_path / "again") == clean

    broken = [cell for cell in SOLVED if not cell.is_code or cell in SHEET.cells]
    folder = write_folder(tmp_path / "in", {"broken.ipynb": broken})
    shutil.rmtree(used.root / "exercises")
    assert grade(used, folder, tmp_path / "again")["broken"]["auto_score"] == "0"
    assert not [p for p in tmp_path.glob("again/**/*.html") if "my_secret" in p.read_text()]


def test_without_bubblewrap_only_an_explicit_flag_runs_code(course, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    folder = write_folder(tmp_path / "in", {"name.ipynb": SOLVED})
    with pytest.raises(SystemExit, match="(?s)not installed.*--unconfined"):
        grade(course, folder, folder / "out")
    assert (
        grade(course, folder, folder / "out", "--unconfined", "--draw", DRAW)["name"]["score"]
        == "12"
    )
    assert "unconfined" in (folder / "out/report.html").read_text()


@needs_bubblewrap
def test_no_one_is_graded_if_the_solution_fails(course, tmp_path):
    broken = type(course)(shutil.copytree(course.root, tmp_path / "course"))
    write_folder(broken.root / "solutions", {broken.solutions[0].name: USED_THE_MEAN})
    with pytest.raises(SystemExit, match="(?s)doesn't get full marks.*Task 5"):
        grade(broken, write_folder(tmp_path / "in", CLASS), tmp_path / "out", "--draw", DRAW)
    assert not (tmp_path / "out/gradebook.csv").exists()


@needs_bubblewrap
def test_sheet_that_cannot_be_graded_does_not_stop_another(course, graded):
    broken = type(course)(shutil.copytree(course.root, graded / "course"))
    broken.solutions[1].write_text(broken.solutions[1].read_text().replace("get_dummies", "oops"))
    stray = broken.sheet_of(broken.solutions[1]).read_bytes()
    folder = write_folder(graded / "in", CLASS | {"stray.ipynb": stray})
    found = scores(grade(broken, folder, graded / "out"))
    assert (found["stray"], found["one"]) == (("not run", ""), ("to mark", "12"))


def test_other_files_and_other_runs_are_left_alone(course, tmp_path):
    folder = write_folder(tmp_path / "in", {"name.ipynb": SOLVED})
    write_folder(tmp_path / "mine", {"gradebook.csv": b"mine"})
    with pytest.raises(SystemExit, match="would replace"):
        grade(course, folder, tmp_path / "mine")
    with store.opened(tmp_path / "out"), pytest.raises(SystemExit, match="Another run"):
        grade(course, folder, tmp_path / "out")
    write_folder(tmp_path / "out" / store.FOLDER, {"marks.json": b'{"version": 9, "content": 1}'})
    with pytest.raises(SystemExit, match="another version"):
        grade(course, folder, tmp_path / "out")


@needs_bubblewrap
def test_the_manuals_worked_example(course, tmp_path):
    main(["samples", "01", "--out", str(tmp_path), "--course", str(course.root)])
    book = grade(
        course, tmp_path / "submissions", tmp_path / "out", "--roster", tmp_path / "roster.csv"
    )
    found = scores(book)
    assert [found[f"Sample A{letter}"] for letter in "ABCDEFM"] == [
        ("to mark", "12"),
        ("graded", "0"),
        ("to mark", "9"),
        ("to mark", "12"),
        ("unreadable", ""),
        ("unreadable", ""),
        ("missing", ""),
    ]
