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
    USED_THE_MEAN,
    code,
    replaced,
    to_bytes,
    write_folder,
    write_zip,
)

from tabcourse.authoring import setup_cell
from tabcourse.errors import CourseError
from tabcourse.grading.intake import gathering, inbox, roster, senders, uploads
from tabcourse.grading.marking import written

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
        files, gather.ignored = inbox.read(source, catalogue, only, [])
        entries = gathering.gather(files, catalogue, listed)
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
        (f"name/{NAME}".replace(".", "-Copy1."), "name", "", ""),
        (f"name/{NAME}".replace(".", "-2."), "name", "", ""),
        ("name/hw1.ipynb", "name", "", ""),
        ("solution.ipynb", "solution", "", ""),
        ("sheet_1_2_name.ipynb", "sheet_1_2_name", "", ""),
        *[
            (f"{name}.ipynb", name, "", "")
            for name in ["lee_2026_10_15", "lee_15_10_2026", "lee_10_2026_b", "lee_4_2_final"]
            + ["lee_20261015_1430_b", "lee_1234567_10_pipelines", "lee_1234567_2026_hw"]
            + ["STAT_101_20231234_lee", "park_2026_1015_final"]
        ],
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
    stray = gather(files)["x"]
    assert (stray.student, stray.exercise.number) == ("x", "02")
    assert "Few others sent this sheet" in stray.queries[0]
    assert gather(files, only="01")["x"].status == "wrong sheet"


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
    files = {"a_1_999_x.ipynb": old, "a_LATE_1_1000_x.ipynb": new, "a_1_1001_x.pdf": b"%PDF"}
    files |= {"b.ipynb": old, "b (1).ipynb": new, "c/final.ipynb": new, "c/hw1.ipynb": old}
    folder = write_folder(tmp_path / "in", files)
    write_folder(folder, {"c/essay.pdf": b"%PDF"})
    os.utime(folder / "c/hw1.ipynb", (0, 0))
    found = gather(folder)
    assert [entry.notebook for entry in found.values()] == [new] * 3
    assert all("latest of 2 attempts" in entry.queries[0] for entry in found.values())
    assert [entry.doubts for entry in found.values()] == [[]] * 3
    assert "Also sent a_1_1001_x.pdf" in found["a"].remarks[-1]
    assert "Also sent c/essay.pdf" in found["c"].remarks[-1]


def test_namesakes_stay_apart(gather):
    paths = ["x/mine.ipynb", "y/mine.ipynb", "twin_1_500_a.ipynb", "twin_2_600_a.ipynb"]
    found = gather(dict.fromkeys(paths, SOLVED), "name\nTwin\n")
    assert list(found) == ["Twin", "twin (1)", "twin (2)", "x/mine", "y/mine"]


def test_student_is_the_same_wherever_the_file_lies(gather, tmp_path):
    zipped = gather(write_zip(tmp_path / "all.zip", {"statistics/name.ipynb": SOLVED}))
    assert gather({"name.ipynb": SOLVED})["name"].keys[0] in zipped["name"].keys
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
    files = dict.fromkeys(["zn1.ipynb", "twinsam_13_500_a.ipynb", "who.ipynb"], SOLVED)
    found = gather(files, people)
    assert {name: entry.problem for name, entry in found.items()} == {
        "Núñez, Zoë": None,
        "Twin, Sam (12)": "missing",
        "Twin, Sam (13)": None,
        "who": None,
    }
    assert found["Núñez, Zoë"].person.sis_id == "007"
    assert found["Twin, Sam (12)"].score is None
    assert found["who"].status == "to check" and "fits no one" in found["who"].doubts[0]


@pytest.mark.parametrize(
    "people",
    [
        "First name,Surname\nZoë,Núñez\n",
        "Class list\n\nName;First Name\nNúñez;Zoë\n",
        "Identifier,Full name,Email address\nParticipant 8,Zoë Núñez,z@example.org\n",
    ],
)
def test_other_rosters(gather, people):
    assert list(gather({"nunezzoe_1_200_a.ipynb": SOLVED}, people)) == ["Zoë Núñez"]


def test_useless_input_is_refused(gather, tmp_path):
    with pytest.raises(CourseError, match="no column of students' names"):
        gather({"a.ipynb": SOLVED}, "colour,size\nred,1\n")
    with pytest.raises(CourseError, match="doesn't exist"):
        gather(tmp_path / "absent")


WORKSHEET = "Identifier,Full name\nParticipant 12,Ann Lee\nParticipant 13,Bo Sum\n"


@pytest.mark.parametrize(
    ("name", "people"),
    [("Team Red", None), ("Otters", None), ("Lee and Kim", None), ("Team Red", WORKSHEET)]
    + [
        ("Red Dragons", WORKSHEET),
        ("Ann Lee and Bo Sum", WORKSHEET),
        ("Red Dragons", "Name\nAnn Lee\n"),
    ],
)
def test_a_moodle_group_is_credited_to_no_participant(gather, name, people):
    found = gather({f"{name}_12_assignsubmission_file/a.ipynb": SOLVED}, people)
    assert (found[name].status, found[name].lms_id("moodle")) == ("to check", "")
    assert not people or found["Ann Lee"].status == "missing"


@pytest.mark.parametrize("name", ["Ann Lee", "Lee Ann", "Ann M. Lee", "Participant"])
def test_a_moodle_participant_is_known_by_number_and_name(gather, name):
    found = gather({f"{name}_12_assignsubmission_file/a.ipynb": SOLVED}, WORKSHEET)["Ann Lee"]
    assert (found.status, found.lms_id("moodle")) == ("graded", "12")


@pytest.mark.parametrize("name", ["redteam_11_500_a", "nunezzoe_99_500_a"])
def test_a_canvas_number_that_the_roster_contradicts_is_not_used(gather, name):
    found = gather({f"{name}.ipynb": SOLVED}, CANVAS_ROSTER)
    sent = found[name.partition("_")[0]]
    assert (sent.status, sent.lms_id("canvas")) == ("to check", "")


@pytest.mark.parametrize("surname", ["Sum", "Total", "Gesamt", "*Star", "Notes:"])
def test_no_row_of_a_roster_is_taken_for_a_footer(gather, surname):
    people = f"Last name,First name\nLee,Ann\n{surname},Bo\n"
    assert gather({"ann_lee.ipynb": SOLVED}, people)[f"Bo {surname}"].status == "missing"
    assert surname in gather({"ann_lee.ipynb": SOLVED}, f"Name\nAnn Lee\n{surname}\n")


@pytest.mark.parametrize(
    ("people", "file", "owner"),
    [
        ("Name\nLi Wei\nWei Li\n", "li_wei.ipynb", "Li Wei"),
        ("First name,Last name\nLi,Wei\nWei,Li\n", "Wei Li.ipynb", "Wei Li"),
        ("First name,Last name\nLi,Wei\nWei,Li\n", "weili_7_500_a.ipynb", "Li Wei"),
        ('Name\n"Li, Wei"\n"Wei, Li"\n', "Wei Li_7_assignsubmission_file/a.ipynb", "Li, Wei"),
        ('Name\n"Li, Wei"\n"Wei, Li"\n', "Li, Wei.ipynb", "Li, Wei"),
    ],
)
def test_names_that_are_each_others_reverse_are_told_apart(gather, people, file, owner):
    found = gather({file: SOLVED}, people)
    assert found.pop(owner).status == "graded"
    assert [entry.status for entry in found.values()] == ["missing"]


def test_a_name_that_fits_two_leaves_neither_missing(gather):
    found = gather({"li_wei.ipynb": SOLVED}, 'Name\n"Li, Wei"\n"Wei, Li"\n')
    assert [entry.status for entry in found.values()] == ["to check"] * 3


@pytest.mark.parametrize(
    ("people", "number"),
    [
        ('Student,ID,SIS Login ID,Section\n"Lee, Ann",11,al1,A\n', "11"),
        ('Student,ID,Section,Quiz (7)\n  Points Possible,,,10\n"Lee, Ann",11,A,\n', "11"),
        ("Name,ID,Section\nAnn Lee,11,A\n", ""),
    ],
)
def test_a_roster_gives_canvas_ids_only_if_it_came_from_canvas(gather, people, number):
    (entry,) = gather({"ann lee.ipynb": SOLVED}, people).values()
    assert entry.lms_id("canvas") == number


@pytest.mark.parametrize(
    "again",
    [
        "Ann_Lee",
        "ann-lee_v2",
        "ann_lee_FINAL",
        "ann_lee-Copy1",
        "ann lee 2026-10-15",
        "Copy of ann_lee",
        "ann_lee_hw1_2",
    ],
)
@pytest.mark.parametrize("people", [None, "Name\nAnn Lee\n"])
def test_a_resubmission_is_the_same_students(gather, tmp_path, again, people):
    folder = write_folder(tmp_path / "in", {"ann_lee.ipynb": SHEET.cells, f"{again}.ipynb": SOLVED})
    os.utime(folder / "ann_lee.ipynb", (0, 0))
    (entry,) = gather(folder, people).values()
    assert (entry.notebook, entry.doubts) == (SOLVED, []) and "ann_lee" in entry.keys


@pytest.mark.parametrize(
    "files",
    [
        {"a/hw1.ipynb": USED_THE_MEAN, "a/final.ipynb": SOLVED},
        {"a.ipynb": SOLVED, "a (1).ipynb": SHEET.cells},
        {"a_1_500_x.ipynb": SOLVED, "a_LATE_1_501_x.ipynb": SHEET.cells},
        {"a_1_500_mine.ipynb": SOLVED, "a_1_501_draft.ipynb": USED_THE_MEAN},
        {"a_1_500_x.ipynb": SHEET.cells, "a_1_501_x.ipynb": to_bytes(SOLVED)[:999]},
    ],
)
def test_a_person_says_which_attempt_counts_where_it_is_not_plain(gather, files):
    assert "--leave-out" in gather(files)["a"].doubts[0]


def test_student_numbers_tell_namesakes_apart(gather):
    files = dict.fromkeys(["wang_20231204.ipynb", "STAT_101_20235678_wang.ipynb"], SOLVED)
    assert len(gather(files | {"wang_20231205.ipynb": SOLVED})) == 3
    found = gather(files, "Student #,Name\n20231204,Al Wang\n20235678,Bo Wang\n")
    assert [found[name].file for name in ("Al Wang", "Bo Wang")] == list(files)


def test_one_number_under_two_names_is_in_doubt(gather):
    found = gather(dict.fromkeys(["lee_7_500_a.ipynb", "kim_7_501_a.ipynb"], SOLVED))
    assert [entry.status for entry in found.values()] == ["to check"] * 2


def test_a_copy_number_does_not_outrank_a_later_date(gather, tmp_path):
    folder = write_folder(tmp_path / "in", {"a (2).ipynb": USED_THE_MEAN, "a.ipynb": SOLVED})
    os.utime(folder / "a (2).ipynb", (0, 0))
    assert gather(folder)["a"].status == "to check"
