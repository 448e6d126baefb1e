"""The marks sheet: no mark is lost, misread, or passed to another answer."""

import csv
import shutil

import openpyxl
import pytest
from grading.kit import SHEET, answered

from tabcourse.errors import CourseError
from tabcourse.grading.entries import Entry
from tabcourse.grading.marking import marks_sheet
from tabcourse.grading.marking.ledger import Ledger
from tabcourse.grading.marking.tasks import Outcome
from tabcourse.grading.store import Store

CLASS = {"Zoë": "=1+1", "two": "Sorted."}
MARK = 3  # the column


@pytest.fixture
def merge(tmp_path, catalogue):
    def merge(answers=CLASS, others=()):
        """Grade again. Gives each student's answer to question A."""
        passed = Outcome({str(task.number): ("passed", "") for task in SHEET.tasks})
        entries = [
            Entry(n, SHEET, notebook=answered(a), keys=[n], outcome=passed)
            for n, a in answers.items()
        ]
        for entry in entries:
            marks_sheet.attach_rows(entry)
        ledger = Ledger(Store(tmp_path), catalogue, others)
        ledger.merge()
        ledger.apply(entries)
        ledger.write_sheet(entries)
        return {entry.student: entry.by_hand["A"] for entry in entries}

    merge()
    return merge


def type_in(folder, name=marks_sheet.NAME, **cells):
    book = openpyxl.load_workbook(folder / name)
    for place, value in cells.items():
        book.active[place] = value
    book.save(folder / name)


def save_as(folder, name, mark, separator=",", encoding="utf-8"):
    """Save the sheet as CSV, upside down, with a mark for the first answer."""
    header, *rows = map(list, openpyxl.load_workbook(folder / marks_sheet.NAME).active.values)
    rows[0][MARK] = mark
    with (folder / name).open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([header, *rows[::-1]])
    return folder / name


def test_answers_are_grouped_by_question_and_stay_text(merge, tmp_path):
    merge(CLASS | {"=three": "bell\x07"})
    rows = list(openpyxl.load_workbook(tmp_path / marks_sheet.NAME).active)[1:]
    assert [row[0].value[:3] for row in rows] == ["01A"] * 3 + ["01B"] * 3
    assert [row[2].value for row in rows[:3]] == ["=1+1", "Sorted.", "bell"]
    assert rows[0][6].value == SHEET.questions[0].rubric
    assert "f" not in {cell.data_type for row in rows for cell in row}


def test_marks_survive_whatever_happens_next(merge, tmp_path):
    type_in(tmp_path, D2=1.5, F2="Nearly")
    assert (merge()["Zoë"].mark, merge()["Zoë"].comment, merge()["two"].mark) == (
        1.5,
        "Nearly",
        None,
    )
    type_in(tmp_path, D2=None)
    assert merge()["Zoë"].mark == 1.5
    merge({"two": "Sorted."})
    (tmp_path / marks_sheet.NAME).unlink()
    assert merge()["Zoë"].mark == 1.5
    type_in(tmp_path, D2=0)
    assert merge()["Zoë"].mark == 0


def test_marks_typed_before_a_late_student_arrives_are_kept(merge, tmp_path):
    type_in(tmp_path, D3=2)
    assert merge({"early": "First."} | CLASS)["two"].mark == 2
    assert openpyxl.load_workbook(tmp_path / marks_sheet.NAME).active["D4"].value == 2


def test_changed_answer_is_marked_afresh(merge, tmp_path):
    type_in(tmp_path, D3=1)
    changed = merge(CLASS | {"two": "Sorted by region."})["two"]
    assert (changed.mark, changed.note[-6:]) == (None, "got 1.")
    assert merge()["two"].mark == 1


@pytest.mark.parametrize(
    ("mark", "separator", "encoding"),
    [
        ("1.5", ",", "utf-8-sig"),
        ("1,5", ";", "cp1252"),
        ("1,5", ";", "cp1251"),
        ("1,50", "\t", "utf-16"),
    ],
)
def test_csv_from_any_locale(merge, tmp_path, mark, separator, encoding):
    save_as(tmp_path, "marks.csv", mark, separator, encoding)
    assert merge()["Zoë"].mark == 1.5
    type_in(tmp_path, D2=2)
    assert merge()["Zoë"].mark == merge()["Zoë"].mark == 2  # the older file doesn't undo it


@pytest.mark.parametrize("mark", [2.5, -1, "two", "01. Mai", "1/2", "nan"])
def test_impossible_mark_names_its_row(merge, tmp_path, mark):
    type_in(tmp_path, D2=1, D3=mark)
    before = (tmp_path / marks_sheet.NAME).read_bytes()
    with pytest.raises(
        CourseError, match=r"marks.xlsx, row 3 \(two, 01A\): the mark .* from 0 to 2"
    ):
        merge()
    assert (tmp_path / marks_sheet.NAME).read_bytes() == before


def test_damaged_key_and_disagreeing_markers_are_errors(merge, tmp_path):
    second = save_as(tmp_path, "second.csv", "1")
    type_in(tmp_path, D2=2)
    with pytest.raises(
        CourseError, match=r"second.csv, row 5 \(Zoë, 01A\) has 1.0, but 2.0 was given"
    ):
        merge(others=[second])
    type_in(tmp_path, I2=None)
    with pytest.raises(CourseError, match="row 2 .*: its key"):
        merge()


def test_an_old_copy_does_not_undo_a_correction(merge, tmp_path):
    type_in(tmp_path, D2=1)
    merge()
    second = shutil.copy(tmp_path / marks_sheet.NAME, tmp_path / "second.xlsx")
    type_in(tmp_path, D2=2)
    merge()
    type_in(tmp_path, "second.xlsx", D3=0.5)
    with pytest.raises(CourseError, match=r"second.xlsx, row 2 \(Zoë, 01A\) has 1.0, but 2.0"):
        merge(others=[second])
    assert merge()["Zoë"].mark == 2
    type_in(tmp_path, "second.xlsx", D2=None)
    assert [row.mark for row in merge(others=[second]).values()] == [2, 0.5]

    type_in(tmp_path, D3=1.5)  # the second marker's file, given again, has nothing new to say
    assert merge(others=[second])["two"].mark == merge(others=[second])["two"].mark == 1.5
    type_in(tmp_path, "second.xlsx", D3=1)
    with pytest.raises(CourseError, match=r"\(two, 01A\) has 1.0, but 1.5"):
        merge(others=[second])


def test_nor_a_comment(merge, tmp_path):
    type_in(tmp_path, F2="Harsh")
    second = shutil.copy(tmp_path / marks_sheet.NAME, tmp_path / "second.xlsx")
    type_in(tmp_path, F2="Kind")
    with pytest.raises(CourseError, match="has 'Harsh', but 'Kind'"):
        merge(others=[second])


def test_a_last_row_is_not_taken_for_a_total(merge, tmp_path):
    merge(answers := {"Ann": "One.", "Sum": "Two."})
    type_in(tmp_path, A5=None, D5=2)
    merge(answers)
    assert openpyxl.load_workbook(tmp_path / marks_sheet.NAME).active["D5"].value == 2
    assert 2 in [points for points, _ in Store(tmp_path).get("marks")["marks"].values()]


def test_a_sheet_left_open_during_a_run_undoes_nothing_when_saved(merge, tmp_path):
    type_in(tmp_path, D2=1)
    second = shutil.copy(tmp_path / marks_sheet.NAME, tmp_path / "second.xlsx")
    merge(others=[second])
    still_open = (tmp_path / marks_sheet.NAME).read_bytes()
    type_in(tmp_path, "second.xlsx", D2=2, F2="Better")
    merge(others=[second])
    (tmp_path / marks_sheet.NAME).write_bytes(still_open)
    type_in(tmp_path, D3=0.5)
    assert [(row.mark, row.comment) for row in merge().values()] == [(2, "Better"), (0.5, "")]


def test_the_marker_is_told_that_one_answer_may_hold_a_blank_one():
    passed = Outcome({str(task.number): ("passed", "") for task in SHEET.tasks})
    entry = Entry("", SHEET, notebook=answered("Both.", SHEET.cells), keys=[""], outcome=passed)
    marks_sheet.attach_rows(entry)
    assert entry.by_hand["A"].note.startswith("B is blank") and entry.by_hand["B"].mark == 0
