"""The marks sheet: no mark is lost, misread, or passed to another answer."""

import csv

import openpyxl
import pytest
from grading.kit import SHEET, answered

from tabcourse.errors import CourseError
from tabcourse.grading.entries import Entry
from tabcourse.grading.intake.senders import Sender
from tabcourse.grading.marking import marks
from tabcourse.grading.store import Store

CLASS = {"Zoë": "=1+1", "two": "Sorted."}
MARK = 3  # the column


@pytest.fixture
def merge(tmp_path, catalogue):
    def merge(answers=CLASS, others=()):
        """Grade again. Gives each student's answer to question A."""
        entries = [Entry(n, SHEET, Sender(n), notebook=answered(a)) for n, a in answers.items()]
        for entry in entries:
            marks.attach_answers(entry)
        ledger = marks.Ledger(Store(tmp_path), catalogue, others)
        ledger.merge()
        ledger.apply(entries)
        ledger.write_sheet(entries)
        return {entry.student: entry.written[0] for entry in entries}

    merge()
    return merge


def type_in(folder, **cells):
    book = openpyxl.load_workbook(folder / marks.SHEET)
    for place, value in cells.items():
        book.active[place] = value
    book.save(folder / marks.SHEET)


def save_as(folder, name, mark, separator=",", encoding="utf-8"):
    """Save the sheet as CSV, upside down, with a mark for the first answer."""
    header, *rows = map(list, openpyxl.load_workbook(folder / marks.SHEET).active.values)
    rows[0][MARK] = mark
    with (folder / name).open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([header, *rows[::-1]])
    return folder / name


def test_answers_are_grouped_by_question_and_stay_text(merge, tmp_path):
    merge(CLASS | {"=three": "bell\x07"})
    rows = list(openpyxl.load_workbook(tmp_path / marks.SHEET).active)[1:]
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
    (tmp_path / marks.SHEET).unlink()
    assert merge()["Zoë"].mark == 1.5
    type_in(tmp_path, D2=0)
    assert merge()["Zoë"].mark == 0


def test_marks_typed_before_a_late_student_arrives_are_kept(merge, tmp_path):
    type_in(tmp_path, D3=2)
    assert merge({"early": "First."} | CLASS)["two"].mark == 2
    assert openpyxl.load_workbook(tmp_path / marks.SHEET).active["D4"].value == 2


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
    before = (tmp_path / marks.SHEET).read_bytes()
    with pytest.raises(CourseError, match="marks.xlsx, row 3: the mark .* from 0 to 2"):
        merge()
    assert (tmp_path / marks.SHEET).read_bytes() == before


def test_damaged_key_and_disagreeing_markers_are_errors(merge, tmp_path):
    second = save_as(tmp_path, "second.csv", "1")
    type_in(tmp_path, D2=2)
    with pytest.raises(CourseError, match="marks.xlsx and second.csv give different marks"):
        merge(others=[second])
    type_in(tmp_path, I2=None)
    with pytest.raises(CourseError, match="row 2: its key"):
        merge()
