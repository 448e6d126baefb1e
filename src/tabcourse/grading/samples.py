"""A made-up class, generated from a sheet and its solution, to try the grader on."""

import random
from pathlib import Path

from tabcourse.errors import CourseError
from tabcourse.grading.catalogue import Exercise
from tabcourse.grading.notebooks import Cell, to_bytes

_COLAB = "!pip install seaborn\nfrom google.colab import drive\ndrive.mount('/content/drive')"


def attempt(exercise: Exercise, share: float = 1) -> list[Cell]:
    """The sheet with this share of its code filled in, from the top, and each question answered."""
    pairs = list(zip(exercise.cells, exercise.solution, strict=True))
    gaps = [i for i, (blank, solved) in enumerate(pairs) if blank.is_code and blank != solved]
    filled = gaps[: round(share * len(gaps))]
    notebook = [solved if i in filled else blank for i, (blank, solved) in enumerate(pairs)]
    for question in exercise.questions:
        label = f"**Answer {question.letter}.**"
        sentences = question.model_answer.split(". ")
        text = ". ".join(sentences[: max(1, round(share * len(sentences)))])
        answer = Cell(False, f"{label}\n\n{text}")
        notebook = [answer if cell.text.startswith(label) else cell for cell in notebook]
    return notebook


def _with_syntax_error(exercise: Exercise) -> list[Cell]:
    notebook = attempt(exercise)
    last = max(i for i, c in enumerate(notebook) if c.is_code and c != exercise.cells[i])
    notebook[last] = Cell(True, f"{notebook[last].text}\n)")
    return notebook


def write(exercise: Exercise, count: int, out: Path) -> None:
    """Write `count` submissions, named as Canvas names them, and a roster with one student more."""
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise CourseError(f"{out} is not an empty folder. Choose another --out.")
    solved = attempt(exercise)
    special = [
        ("ipynb", to_bytes(solved)),
        ("ipynb", to_bytes(exercise.cells)),
        ("ipynb", to_bytes(_with_syntax_error(exercise))),
        ("ipynb", to_bytes([Cell(True, _COLAB), *solved])),
        ("ipynb", to_bytes(solved)[:2000]),
        ("pdf", b"%PDF-1.7\n"),
    ]
    chance = random.Random(0)
    (out / "submissions").mkdir(parents=True)
    roster = ["Student,ID,SIS User ID,SIS Login ID,Section"]
    for index in range(count + 1):
        name = "".join(chr(ord("a") + index // 26**place % 26) for place in (1, 0))
        roster.append(f"Sample {name.upper()},{1001 + index},,sample{name},1")
        if index < count:
            partial = ("ipynb", to_bytes(attempt(exercise, chance.uniform(0.3, 1))))
            suffix, content = special[index] if index < len(special) else partial
            file = f"sample{name}_{1001 + index}_{5001 + index}_{exercise.name}.{suffix}"
            (out / "submissions" / file).write_bytes(content)
    (out / "roster.csv").write_text("\n".join(roster) + "\n", encoding="utf-8")
