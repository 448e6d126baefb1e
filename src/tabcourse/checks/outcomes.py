"""What a check can conclude."""

from dataclasses import dataclass
from typing import Literal

# A student sees "unsure" as not right yet. The grader gives it to a person.
Status = Literal["passed", "failed", "not attempted", "unsure"]


@dataclass(frozen=True)
class Result:
    status: Status
    hint: str = ""


class Mistake(Exception):
    """Raised inside a check to fail it. The message is the hint that the student sees."""


class NotAttempted(Exception):
    """Raised inside a check with the names of the answers that are still the sheet's blanks."""
