"""Find a student's written answers: whatever they added to each question's part of the sheet."""

import re
from collections import defaultdict
from dataclasses import dataclass

from tabcourse.authoring.markers import ANSWER_PROMPT
from tabcourse.grading import notebooks
from tabcourse.grading.catalogue import Exercise
from tabcourse.grading.notebooks import Cell

LONGEST = 20_000  # characters; a spreadsheet's cell holds 32,767
_ANSWER = re.compile(r"[#*_\s]*(?i:answer) ([A-Z])(?:[.:)]|[*_]|$)[.:*_\s]*")
_QUESTION = re.compile(r"#+ *Question ([A-Z])\b")
_PROMPT = re.compile(rf"[*_]?{re.escape(ANSWER_PROMPT.strip('*'))}[*_]?")


@dataclass(frozen=True)
class Answer:
    text: str
    blank: bool  # certainly unanswered, so that it needs no marking


def _additions(exercise: Exercise, notebook: list[Cell]) -> dict[str | None, list[str]]:
    """The lines that aren't the sheet's own, by question. None holds the prose outside them."""
    own = notebooks.lines(exercise.cells)
    letters = {question.letter for question in exercise.questions}
    added: dict[str | None, list[str]] = defaultdict(list)
    letter = None
    for cell in notebook:
        for line in cell.text.splitlines():
            is_own = notebooks.comparable(line) in own
            if (label := _ANSWER.match(line) or _QUESTION.match(line)) and label[1] in letters:
                letter = label[1]
                line = line[label.end() :] if label.re is _ANSWER else ""
            elif is_own and line.startswith("#") and not cell.is_code:
                letter = None
            if letter or not cell.is_code:
                added[letter].append("" if is_own else _PROMPT.sub("", line).rstrip())
    return added


def _text(lines: list[str]) -> str:
    paragraphs = "\n".join(lines).strip().split("\n\n")
    once = dict.fromkeys(
        filter(None, (part.strip("\n") for part in paragraphs))
    )  # cells get copied
    text = re.sub(r"data:image/[^\s)\"']+", "image", "\n\n".join(once))
    return text if len(text) <= LONGEST else f"{text[:LONGEST]} [cut short here]"


def answers(exercise: Exercise, notebook: list[Cell]) -> dict[str, Answer]:
    """Each question's answer. Where there is none, a person sees any text that might be it."""
    added = _additions(exercise, notebook)
    elsewhere = _text(added.get(None, []))
    found = {}
    for letter in (question.letter for question in exercise.questions):
        if text := _text(added.get(letter, [])):
            found[letter] = Answer(text, blank=False)
        elif elsewhere:
            found[letter] = Answer(
                f"[Nothing here. Elsewhere in the notebook:]\n{elsewhere}", False
            )
        elif letter not in added:
            found[letter] = Answer("[This question has been deleted from the notebook.]", False)
        else:
            found[letter] = Answer("", blank=True)
    return found
