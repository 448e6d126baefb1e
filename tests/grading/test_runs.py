"""Runs into one folder add up, and overwrite nothing that a person has changed."""

import os
import shutil
import zipfile
from itertools import permutations
from pathlib import Path

import pytest
from grading.kit import (
    DRAW,
    NAME,
    SHEET,
    SOLVED,
    USED_THE_MEAN,
    answered,
    give_marks,
    grade,
    needs_bubblewrap,
    read_csv,
    scores,
    write_folder,
    write_zip,
)

from tabcourse.data import bundled
from tabcourse.grading import samples
from tabcourse.grading.marking import automatic

pytestmark = needs_bubblewrap
ROSTER = 'Student,ID,SIS Login ID,Section\n"Lee, Ann",1,,A\n"Sum, Bo",2,,A\n"Roy, Cy",3,,B\n'


@pytest.fixture(scope="module")
def sources(course, catalogue, tmp_path_factory):
    """A download, late work and another sheet, with a folder in which all have been run."""
    folder = tmp_path_factory.mktemp("term")
    first = {"leeann_1_501_a.ipynb": USED_THE_MEAN, "sumbo_2_502_a.ipynb": b"", "who.ipynb": SOLVED}
    late = {"ann_lee_v2.ipynb": SOLVED, "roycy_LATE_3_503_a.ipynb": SHEET.cells}
    second = {"leeann_1_601_b.ipynb": catalogue.find("02").cells, "roycy_3_603_b.pdf": b"%PDF"}
    found = [
        write_zip(folder / "first.zip", first),
        write_folder(folder / "late", late),
        write_folder(folder / "second", second),
    ]
    os.utime(folder / "late/ann_lee_v2.ipynb", (4e9, 4e9))
    (folder / "roster.csv").write_text(ROSTER)
    grade(course, found, folder / "out", "--draw", DRAW)
    return found


@pytest.fixture
def new_out(sources, tmp_path):
    """Makes an output folder that holds no submission, but needn't rerun any of these."""

    def new_out(name="out"):
        keep = shutil.ignore_patterns("inbox.json", "received", "written.json", "marks.json")
        shutil.copytree(
            sources[0].parent / "out/.grading", tmp_path / name / ".grading", ignore=keep
        )
        return tmp_path / name

    return new_out


def results(out):
    files = [out / "gradebook.csv", *out.glob("feedback/*/*"), *out.glob("upload/*")]
    return {path.relative_to(out): path.read_bytes() for path in files}


@pytest.mark.parametrize("with_roster", [False, True])
def test_every_subset_and_order_of_runs_ends_as_one_run_does(course, sources, new_out, with_roster):
    roster = ["--roster", sources[0].parent / "roster.csv"] * with_roster
    for count, order in enumerate([*permutations(sources, 2), *permutations(sources)]):
        grade(course, sorted(order), together := new_out(f"one{count}"), *roster)
        grade(course, order[0], apart := new_out(f"many{count}"), *roster)
        for source in order[1:]:
            grade(course, source, apart)
        assert results(apart) == results(together), order
    rows = read_csv(apart / "gradebook.csv")
    if with_roster:
        assert [(r["student"], r["exercise"][:2], r["status"], r["score"]) for r in rows] == [
            ("Lee, Ann", "01", "to mark", "12"),
            ("Roy, Cy", "01", "graded", "0"),
            ("Sum, Bo", "01", "unreadable", ""),
            ("who", "01", "to check", "12"),
            ("Lee, Ann", "02", "graded", "0"),
            ("Roy, Cy", "02", "unreadable", ""),
            ("Sum, Bo", "02", "missing", ""),
        ]


def test_a_download_that_reuses_a_name_adds_too(course, catalogue, new_out, tmp_path):
    out, download = new_out(), tmp_path / "submissions.zip"
    grade(course, write_zip(download, {"ann.ipynb": SOLVED}), out, "--no-written")
    grade(course, write_zip(download, {"ann.ipynb": catalogue.find("02").cells}), out)
    rows = read_csv(out / "gradebook.csv")
    assert [(row["status"], row["score"]) for row in rows] == [("graded", "12"), ("graded", "0")]


def test_late_work_does_not_bring_the_written_questions_back(course, sources, new_out):
    grade(course, sources[0], out := new_out(), "--no-written")
    assert grade(course, sources[1], out)["who"]["max_score"] == "12"
    assert grade(course, sources[:2], out)["who"]["max_score"] == "16"


def test_a_folder_for_each_student_may_be_a_source(course, new_out, tmp_path):
    folders = [write_folder(tmp_path / name, {NAME: SOLVED}) for name in ("ann", "bo")]
    assert [name[:2] for name in grade(course, folders, new_out())] == ["an", "bo"]


def test_late_work_joins_the_student_of_a_zip_with_a_top_folder(course, new_out, tmp_path):
    first = write_zip(tmp_path / "all.zip", {"statistics/lee.ipynb": USED_THE_MEAN})
    late = write_folder(tmp_path / "late", {"lee.ipynb": SOLVED})
    assert scores(grade(course, [first, late], new_out())) == {"lee": ("to mark", "12")}


def test_a_later_hand_in_that_is_no_sheet_holds_the_grade_back(course, sources, new_out, tmp_path):
    late = write_folder(tmp_path / "late", {"leeann_LATE_1_901_a.py": b"print(1)"})
    assert grade(course, [sources[0], late], new_out())["leeann"]["status"] == "to check"


def test_each_sheet_keeps_its_own_moodle_numbers(course, catalogue, new_out, tmp_path):
    out, worksheet = new_out(), tmp_path / "worksheet.csv"
    for sheet, number in (("01", 13), ("02", 53)):
        worksheet.write_text(f"Identifier,Full name\nParticipant {number},Jo Bell\n")
        folder = write_folder(tmp_path / sheet, {"jo_bell.ipynb": catalogue.find(sheet).cells})
        grade(course, folder, out, "--roster", worksheet)
    assert [row["id"] for row in read_csv(out / "gradebook.csv")] == ["13", "53"]


def test_each_section_may_bring_its_own_roster(course, new_out, tmp_path):
    out = new_out()
    for name in ("Li Wei", "Wei Li"):
        (roster := tmp_path / f"{name}.csv").write_text(f"Name\n{name}\n")
        folder = write_folder(tmp_path / name, {f"{name}.ipynb": SHEET.cells})
        book = grade(course, folder, out, "--roster", roster)
    assert scores(book) == dict.fromkeys(["Li Wei", "Wei Li"], ("graded", "0"))


def test_marks_follow_a_resubmission_and_a_renamed_file(course, new_out, tmp_path):
    out, folder = new_out(), write_folder(tmp_path / "in", {"lee.ipynb": USED_THE_MEAN})
    grade(course, folder, out)
    give_marks(out, 2)
    late = write_folder(tmp_path / "late", {"Lee_final.ipynb": SOLVED})
    assert scores(grade(course, late, out)) == {"lee": ("graded", "16")}

    folder = write_folder(tmp_path / "more", {"mystery.ipynb": answered("Other words.")})
    grade(course, folder, out)
    give_marks(out, 1)
    (folder / "mystery.ipynb").rename(folder / "roy.ipynb")
    assert scores(grade(course, folder, out)) == dict.fromkeys(["lee", "roy"], ("graded", "14"))


def test_a_file_that_is_left_out_stays_out(course, new_out, tmp_path):
    out = new_out()
    folder = write_folder(tmp_path / "in", {"a/hw1.ipynb": SOLVED, "a/final.ipynb": SHEET.cells})
    assert grade(course, folder, out, "--no-written")["a"]["status"] == "to check"
    assert len(read_csv(out / "upload/01-canvas-grades.csv")) == 1
    with pytest.raises(SystemExit, match="fits 0 of the files"):
        grade(course, folder, out, "--leave-out", "a/absent.ipynb")
    grade(course, folder, out, "--leave-out", folder / "a/final.ipynb")
    assert scores(grade(course, folder, out, "--no-written")) == {"a": ("graded", "12")}
    grade(course, folder / "a/final.ipynb", out)
    assert grade(course, folder, out)["a"]["status"] == "to check"


@pytest.mark.parametrize(
    "name", ["gradebook.csv", "upload/01-canvas-grades.csv", "feedback/01/roycy.html"]
)
def test_an_edited_file_is_not_overwritten(course, sources, new_out, name):
    grade(course, sources[1], out := new_out())
    (out / name).write_bytes(edited := (out / name).read_bytes().replace(b"0", b"9"))
    with pytest.raises(SystemExit, match=f"Changed since.*{name}.*Rename"):
        grade(course, sources[0], out)
    assert (out / name).read_bytes() == edited
    kept = (out / name).rename((out / name).with_stem("01-my-copy"))
    assert "who" in grade(course, sources[0], out)
    assert kept.read_bytes() == edited


def test_a_stored_result_is_not_reused_after_a_helper_or_a_table_changes(tmp_path, monkeypatch):
    package = shutil.copytree(automatic.PACKAGE, tmp_path / "package")
    monkeypatch.setattr(automatic, "PACKAGE", package)
    monkeypatch.setattr(bundled, "FOLDER", shutil.copytree(bundled.FOLDER, tmp_path / "data"))
    monkeypatch.setattr(automatic, "_surroundings", automatic._surroundings.__wrapped__)
    monkeypatch.syspath_prepend(tmp_path)
    seen = {automatic._fingerprint(SHEET), automatic._fingerprint(SHEET)}
    changed = ["package/comparison.py", "package/metrics/losses.py", "data/wages.csv"]
    for name in [*changed, "library-2.0.dist-info"]:
        with (tmp_path / name).open("a") as file:
            file.write("\n0")
        seen.add(automatic._fingerprint(SHEET))
    assert len(seen) == 5


@pytest.fixture
def released(tmp_path):
    """Submissions, a roster and the folder that release 0.1.1 graded, with marks typed in."""
    with zipfile.ZipFile(Path(__file__).with_name("graded-by-0.1.1.zip")) as archive:
        archive.extractall(tmp_path)
    return {row["student"]: row for row in read_csv(tmp_path / "out/gradebook.csv")}


@pytest.mark.parametrize("names_them_again", [True, False])
def test_a_folder_of_release_0_1_keeps_its_marks(course, released, tmp_path, names_them_again):
    out, before = tmp_path / "out", scores(released)
    assert {status for status, _ in before.values()} == {
        "graded",
        "to mark",
        "missing",
        "unreadable",
    }
    late = write_folder(tmp_path / "late", {"newman_9_909_a.ipynb": samples.attempt(SHEET, 0)})
    with pytest.raises(SystemExit, match="Give --roster"):
        grade(course, late, out)
    given = [tmp_path / "in"] * names_them_again + [late]
    after = scores(grade(course, given, out, "--roster", tmp_path / "roster.csv"))
    assert after.pop("newman")[0] == "to check" and after == before
    assert "Say why" in (out / "feedback/01/Lee_Ann.html").read_text()
    assert "You used the mean" in (out / "feedback/01/Roy_Cy.html").read_text()

    give_marks(out, 2)
    assert scores(grade(course, late, out))["Roy, Cy"] == ("graded", "11")
    regraded = grade(course, tmp_path / "in", out)
    assert scores(regraded)["Roy, Cy"] == ("graded", "11")
    assert regraded["Lee, Ann"]["notes"] == ""
