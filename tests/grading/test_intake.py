"""Whose file it is, which sheet it is, and what is wrong with it. Nothing is run here."""

import json
import os
import zipfile
from pathlib import PurePosixPath

import pytest
from grading.kit import (
    NAME,
    SHEET,
    SOLVED,
    answered,
    code,
    replaced,
    to_bytes,
    write_folder,
    write_zip,
)

from tabcourse.authoring import setup_cell
from tabcourse.errors import CourseError
from tabcourse.grading.intake import gathering, roster, senders, uploads
from tabcourse.grading.marking import written
from tabcourse.grading.notebooks import Cell

CANVAS_ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Núñez, Zoë",11,007,zn1,A,
"Twin, Sam",12,008,st1,A,
"Twin, Sam",13,009,st2,B,
"Student, Test",14,,abc,A,
"""


@pytest.fixture
def gather(tmp_path, catalogue):
    def gather(source, people=None, only=None):
        if isinstance(source, dict):
            source = write_folder(tmp_path / "in", source)
        if people:
            (tmp_path / "roster.csv").write_bytes(
                people if type(people) is bytes else people.encode()
            )
        listed = roster.Roster(roster.read(tmp_path / "roster.csv") if people else [])
        entries, gather.ignored = gathering.gather(uploads.find(source), catalogue, listed, only)
        assert len({entry.student for entry in entries}) == len(entries)
        return {entry.student: entry for entry in entries}

    return gather


@pytest.mark.parametrize(
    ("path", "name", "system", "number"),
    [
        ("name.ipynb", "name", "", ""),
        ("student_07.ipynb", "student_07", "", ""),
        ("12345.ipynb", "12345", "", ""),
        ("section 2/name (1).ipynb", "name", "", ""),
        (f"name_{NAME}", "name", "", ""),
        (f"submissions/name/Copy of {NAME}", "name", "", ""),
        ("name/hw1.ipynb", "name", "", ""),
        ("solution.ipynb", "solution", "", ""),
        ("sheet_1_2_name.ipynb", "sheet_1_2_name", "", ""),
        ("group7_123_4567_a_1_2_b.ipynb", "group7", "canvas", "123"),
        ("lastfirst_123_4567_sheet_1-2.ipynb", "lastfirst", "canvas", "123"),
        ("submissions/lastfirst_LATE_123_4567_x.zip/a/b.ipynb", "lastfirst", "canvas", "123"),
        ("First Last_89_assignsubmission_file_/x.ipynb", "First Last", "moodle", "89"),
        ("First Last_89_assignsubmission_file/a_1_2_b.ipynb", "First Last", "moodle", "89"),
        ("First Last_89_assignsubmission_file_x.ipynb", "First Last", "moodle", "89"),
    ],
)
def test_sender(path, name, system, number):
    sender = senders.identify(PurePosixPath(path), [SHEET.name])
    assert (sender.name, sender.system, sender.id) == (name, system, number)


def test_each_bad_file_is_reported_and_has_no_score(gather, course):
    found = gather(
        {
            "good.ipynb": SOLVED,
            "corrupt.ipynb": to_bytes(SOLVED)[:999],
            "empty.ipynb": b"",
            "printed.pdf": b"%PDF-1.7",
            "list.ipynb": b"[1]",
            "deep.ipynb": b"[" * 100_000,
            "chapter.ipynb": course.chapters[0].read_bytes(),
            "long.ipynb": [code("#" * 1_000_001)],
            "broken.zip": b"PK",
            "readme.txt": b"hello",
        }
    )
    said = {name: (entry.status, entry.score, *entry.notes) for name, entry in found.items()}
    assert said.pop("good") == ("graded", 0)
    assert said.pop("chapter")[:2] == ("not a sheet", None)
    words = {"corrupt": "damaged", "empty": "empty", "printed": "PDF", "list": "no notebook cells"}
    words |= {"deep": "damaged", "long": "1,000,000 characters", "broken": "can't be opened"}
    assert {name: row[:2] for name, row in said.items()} == dict.fromkeys(
        words, ("unreadable", None)
    )
    assert all(words[name] in said[name][2] for name in words)
    assert gather.ignored == [("readme.txt", "Not a notebook.")]


def test_odd_notebooks_are_accepted_with_a_note(gather):
    bare = {"cells": [{"cell_type": "code", "source": c.text} for c in SOLVED if c.is_code]}
    bulky = json.loads(to_bytes(SOLVED))
    bulky["cells"][1]["outputs"] = ["x" * 11_000_000]
    found = gather(
        {
            "bare.ipynb": json.dumps(bare).encode("utf-8-sig"),
            "bulky.ipynb.txt": json.dumps(bulky).encode(),
            "copied.ipynb": SOLVED + SOLVED[:3],
            "moved.ipynb": SOLVED[::-1],
            "deleted.ipynb": SOLVED[3:],
        }
    )
    words = {"bare": "no metadata", "bulky": "11 MB"} | {
        w: w for w in ("copied", "moved", "deleted")
    }
    for name, word in words.items():
        assert (found[name].exercise.number, found[name].problem) == ("01", None)
        assert word in found[name].notes[0]


def test_sheet_is_known_by_its_text(gather, catalogue):
    files = {f"s{n}.ipynb": SOLVED for n in range(4)} | {f"x/{NAME}": catalogue.find("2").cells}
    entries, _ = gathering.gather(
        (uploads.Upload(PurePosixPath(n), 0, to_bytes(c)) for n, c in files.items()),
        catalogue,
        roster.Roster([]),
        None,
    )
    stray = entries[-1]
    assert (stray.student, stray.exercise.number) == ("x", "02")
    assert "Few others sent this sheet" in stray.queries[0]
    assert gather(files, only=catalogue.find("1"))["x"].status == "wrong sheet"


def test_zip_with_litter_escapes_accents_and_a_zip_inside(gather, tmp_path):
    inner = write_zip(tmp_path / "inner.zip", {NAME: SOLVED}).read_bytes()
    files = {"Zoe\u0308.ipynb": SOLVED, "JosXX.ipynb": SOLVED, "packed.zip": inner}
    ignored = ["__MACOSX/._a.ipynb", ".DS_Store", "../up.ipynb", "/top.ipynb", "C:/drive.ipynb"]
    archive = write_zip(tmp_path / "class.zip", files | dict.fromkeys(ignored, SOLVED))
    archive.write_bytes(archive.read_bytes().replace(b"JosXX", "José".encode()))  # as macOS does
    found = gather(archive)
    assert {name: entry.problem for name, entry in found.items()} == dict.fromkeys(
        ["José", "packed", "Zoë"]
    )
    assert [path for path, _ in gather.ignored] == ignored
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class.zip", "inner.zip"]


def test_sizes_are_limited(gather, tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_FILE_BYTES", 100_000)
    bomb = write_zip(tmp_path / "b.zip", {f"{n}.ipynb": bytes(90_000) for n in range(4)})
    files = {"good.ipynb": SOLVED, "big.ipynb": bytes(100_001), "bomb.zip": bomb.read_bytes()}
    found = gather(write_zip(tmp_path / "class.zip", files))
    assert [found[name].problem for name in ("good", "big", "bomb")] == [None, *["too large"] * 2]
    monkeypatch.setattr(uploads, "MOST_ZIP_FILES", 2)
    assert gather(tmp_path / "class.zip")["class"].problem == "too large"


def test_damaged_entry_and_link_do_not_stop_the_rest(gather, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("bad.ipynb", "intact")
        archive.writestr("good.ipynb", to_bytes(SOLVED))
    folder = write_folder(tmp_path / "in", {})
    folder.mkdir()
    (folder / "all.zip").write_bytes(
        (tmp_path / "class.zip").read_bytes().replace(b"intact", b"broken")
    )
    (folder / "link.ipynb").symlink_to(tmp_path / "class.zip")
    problems = {name: entry.problem for name, entry in gather(folder).items()}
    assert problems == {"bad": "unreadable", "good": None, "link": "unreadable"}


def test_latest_attempt_counts(gather, tmp_path):
    old, new = SHEET.cells, SOLVED
    files = {"a_1_99_x.ipynb": old, "a_LATE_1_100_x.ipynb": new, "a_1_101_x.pdf": b"%PDF"}
    files |= {"b.ipynb": old, "b (1).ipynb": new, "c/final.ipynb": new, "c/hw1.ipynb": old}
    folder = write_folder(tmp_path / "in", files)
    write_folder(folder, {"c/essay.pdf": b"%PDF"})
    os.utime(folder / "c/hw1.ipynb", (0, 0))
    found = gather(folder)
    assert [entry.notebook for entry in found.values()] == [new] * 3
    assert all("latest of 2 attempts" in entry.queries[0] for entry in found.values())
    assert "Also sent a_1_101_x.pdf" in found["a"].remarks[-1]
    assert "Also sent c/essay.pdf" in found["c"].remarks[-1]


def test_namesakes_stay_apart(gather):
    paths = ["x/mine.ipynb", "y/mine.ipynb", "twin_1_5_a.ipynb", "twin_2_6_a.ipynb"]
    found = gather(dict.fromkeys(paths, SOLVED), "name\nTwin\n")
    assert list(found) == ["Twin", "twin (1)", "twin (2)", "x/mine", "y/mine"]


def test_student_is_the_same_wherever_the_file_lies(gather, tmp_path):
    zipped = gather(write_zip(tmp_path / "all.zip", {"statistics/name.ipynb": SOLVED}))
    assert zipped["name"].sender.key == gather({"name.ipynb": SOLVED})["name"].sender.key
    assert "latest of 2" in gather({"late/name.ipynb": SOLVED})["name"].queries[0]


def test_published_sheet_is_the_same_sheet(gather):
    site = "https://example.org/course/"
    published = replaced("](../", f"]({site}", SHEET.cells)
    published[1] = code(setup_cell.source(f"{site}course.whl"))
    assert gather({"name.ipynb": published})["name"].notes == []
    assert all(answer.blank for answer in written.answers(SHEET, published).values())


@pytest.mark.parametrize("saved", [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_canvas_roster_shows_who_is_missing(gather, saved):
    people = CANVAS_ROSTER.replace(",", saved[0]).replace(f"{saved[0]} ", ", ").encode(saved[1])
    files = dict.fromkeys(["zn1.ipynb", "twinsam_13_5_a.ipynb", "who.ipynb"], SOLVED)
    found = gather(files, people)
    assert {name: entry.problem for name, entry in found.items()} == {
        "Núñez, Zoë": None,
        "Twin, Sam (12)": "missing",
        "Twin, Sam (13)": None,
        "who": None,
    }
    assert found["Núñez, Zoë"].person.sis_id == "007"
    assert found["Twin, Sam (12)"].score is None
    assert "fits no one" in found["who"].queries[0]


@pytest.mark.parametrize(
    "people",
    [
        "First name,Surname\nZoë,Núñez\n",
        "Class list\n\nName;First Name\nNúñez;Zoë\n",
        "Identifier,Full name,Email address\nParticipant 8,Zoë Núñez,z@example.org\n",
    ],
)
def test_other_rosters(gather, people):
    assert list(gather({"nunezzoe_1_2_a.ipynb": SOLVED}, people)) == ["Zoë Núñez"]


def test_useless_input_is_refused(gather, tmp_path):
    with pytest.raises(CourseError, match="no column of students' names"):
        gather({"a.ipynb": SOLVED}, "colour,size\nred,1\n")
    with pytest.raises(CourseError, match="doesn't exist"):
        gather(tmp_path / "absent")
    with pytest.raises(CourseError, match="No notebooks"):
        gather(write_zip(tmp_path / "none.zip", {}))


def with_cell_after_answer(cell):
    at = next(i for i, c in enumerate(SHEET.cells) if c.text.startswith("**Answer A.**")) + 1
    return [*SHEET.cells[:at], cell, *SHEET.cells[at:]]


@pytest.mark.parametrize(
    "notebook",
    [
        answered("It is sorted.", SHEET.cells),
        answered("*Write your answer here.* It is sorted.", SHEET.cells),
        answered("It is sorted.", SHEET.cells)[::-1],
        answered("It is sorted.", SHEET.cells) * 2,
        with_cell_after_answer(Cell(False, "It is sorted.")),
        with_cell_after_answer(code("It is sorted.")),
        [*SHEET.cells, Cell(False, "Answer A: It is sorted.")],
    ],
)
def test_written_answer_is_found(notebook):
    found = written.answers(SHEET, notebook)
    assert found == {"A": written.Answer("It is sorted.", False), "B": written.Answer("", True)}


def test_answer_is_blank_only_if_nothing_could_be_it():
    elsewhere = written.answers(SHEET, [*SHEET.cells, Cell(False, "It is sorted.")])["A"]
    assert "It is sorted." in elsewhere.text and not elsewhere.blank
    assert not written.answers(SHEET, SHEET.cells[:5])["A"].blank
