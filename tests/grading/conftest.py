import shutil

import pytest
from grading.kit import SHEET
from sheet_cases import COURSE

from tabcourse.authoring.course import Course
from tabcourse.grading.catalogue import Catalogue
from tabcourse.grading.rerun.runner import running


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """A course of two units, away from the package."""
    root = tmp_path_factory.mktemp("course")
    for path in [*COURSE.root.glob("[nes]*/0[12]-*.ipynb"), COURSE.root / "requirements.txt"]:
        copy = root / path.relative_to(COURSE.root)
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, copy)
    shutil.copytree(COURSE.checks, root / "solutions/checks")
    (root / "_toc.yml").touch()
    return Course(root)


@pytest.fixture(scope="session")
def catalogue(course):
    return Catalogue(course)


@pytest.fixture(scope="session")
def runner():
    with running(SHEET, "bubblewrap", [COURSE.root]) as confined:
        yield confined
