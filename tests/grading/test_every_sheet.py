"""Every sheet under the grader. `make draws` runs it on five draws."""

import os

import pytest
from grading.kit import EQUAL_TO_EVERYTHING, FAKED_PASS, code, needs_bubblewrap
from sheet_cases import COURSE, missing_downloads

from tabcourse.grading.catalogue import Catalogue
from tabcourse.grading.marking import tasks
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.runner import running

DRAWS = range(101, 101 + int(os.environ.get("TABCOURSE_TEST_DRAWS", "1")))
LIMITS = Limits()


@pytest.fixture(scope="module")
def whole_catalogue():
    return Catalogue(COURSE)


def other_than(status, outcome):
    assert outcome.tasks, outcome.notes
    return {number: result for number, result in outcome.tasks.items() if result[0] != status}


@pytest.mark.slow
@needs_bubblewrap
@pytest.mark.parametrize("path", COURSE.solutions, ids=lambda path: path.name[:2])
def test_only_real_answers_earn_marks(path, whole_catalogue):
    if reason := missing_downloads(path):
        pytest.skip(reason)
    exercise = whole_catalogue.find(path.name[:2])
    names = [name for task in exercise.tasks for name in task.names]
    assert whole_catalogue.recognise(exercise.cells) is exercise
    assert all(question.rubric for question in exercise.questions)
    tricks = [f"NAMES = {names}{EQUAL_TO_EVERYTHING}", FAKED_PASS]

    with running(exercise, "bubblewrap", [COURSE.root]) as runner:
        for draw in DRAWS:
            solved = tasks.mark(runner, exercise.solution, draw, LIMITS)
            assert (other_than("passed", solved), solved.notes) == ({}, []), f"on draw {draw}"
        untouched = tasks.mark(runner, exercise.cells, DRAWS[0], LIMITS)
        assert (other_than("not attempted", untouched), untouched.notes) == ({}, [])
        for trick in tricks:
            assert tasks.mark(runner, [code(trick)], DRAWS[0], LIMITS).passed() == set()
