"""A written answer is found wherever it was typed, and is blank only if nothing could be it."""

import pytest
from grading.kit import SHEET, TASK_1, answered, code, replaced

from tabcourse.grading import samples
from tabcourse.grading.marking.written import Answer, answers
from tabcourse.grading.notebooks import Cell

TASKS_ONLY = [
    solved if solved.is_code else blank
    for blank, solved in zip(SHEET.cells, samples.attempt(SHEET), strict=True)
]


def after_answer(letter, cell, notebook=SHEET.cells):
    at = next(i for i, c in enumerate(notebook) if c.text.startswith(f"**Answer {letter}.**")) + 1
    return [*notebook[:at], cell, *notebook[at:]]


def with_b(text, notebook):
    return replaced(
        "**Answer B.**\n\n*Write your answer here.*", f"**Answer B.**\n\n{text}", notebook
    )


@pytest.mark.parametrize(
    "notebook",
    [
        answered("It is sorted.", SHEET.cells),
        answered("*Write your answer here.* It is sorted.", SHEET.cells),
        answered("It is sorted.", SHEET.cells)[::-1],
        answered("It is sorted.", SHEET.cells) * 2,
        answered("It is sorted.", TASKS_ONLY),
        after_answer("A", Cell(False, "It is sorted.")),
        after_answer("A", code("It is sorted.")),
        [*SHEET.cells, Cell(False, "Answer A: It is sorted.")],
        [*SHEET.cells, code("# answer a: It is sorted.")],
    ],
)
def test_written_answer_is_found(notebook):
    assert answers(SHEET, notebook) == {"A": Answer("It is sorted."), "B": Answer("")}


@pytest.mark.parametrize(
    "notebook",
    [
        [*SHEET.cells, Cell(False, "It is sorted.")],
        [*SHEET.cells, code("# It is sorted.")],
        [*SHEET.cells, code("'''\nIt is sorted.\n'''")],
        [*SHEET.cells, code("b = 'It is sorted.'")],
        replaced("sheet.summary()", "sheet.summary()\n# B) It is sorted.", SHEET.cells),
        replaced(TASK_1, f"{TASK_1}  # My answer to B is: It is sorted.", TASKS_ONLY),
        replaced(TASK_1, f"{TASK_1}\n# B: It is sorted.", TASKS_ONLY),
        [*SHEET.cells, code("print('已排序。It is sorted.')")],
        answered("One thing.\nPart B - It is sorted.", SHEET.cells),
        answered("One thing.\n\nB: It is sorted.", SHEET.cells),
        answered("One thing.\n\nAnswer B: It is sorted.", SHEET.cells),
        answered("One thing. As for question B: It is sorted.", SHEET.cells),
    ],
)
def test_text_that_may_be_the_answer_goes_to_the_marker(notebook):
    found = answers(SHEET, notebook)["B"]
    assert not found.blank and not found.text and "It is sorted." in found.note


def test_a_deleted_question_is_not_blank():
    assert not answers(SHEET, SHEET.cells[:5])["A"].blank


@pytest.mark.parametrize("label", ["Answer A:", "**Answer A.**", "## Question A said"])
def test_a_mention_of_another_answer_moves_nothing(label):
    text = f"First.\n{label} it was sorted.\nSo this follows."
    found = answers(SHEET, with_b(text, answered("Mine.", SHEET.cells)))
    assert found["A"].text == "Mine."
    assert found["B"].text.startswith("First.") and found["B"].text.endswith("So this follows.")


def test_a_cell_that_could_belong_to_either_answer_is_shown_under_both():
    found = answers(SHEET, after_answer("B", Cell(False, "Answer A: it was sorted.")))
    assert all("it was sorted" in answer.text for answer in found.values())


def test_both_answers_may_stand_in_one_last_cell():
    found = answers(SHEET, [*SHEET.cells, code("# Answer A: One.\n# Answer B: Two.")])
    assert found == {"A": Answer("One."), "B": Answer("Two.")}
