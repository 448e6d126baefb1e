"""Errors as a user should see them."""

import re


class CourseError(Exception):
    """A problem whose message says what to do next. Commands print it with no traceback."""


def without_colours(message: str) -> str:
    """A message without the terminal codes that Keras and IPython put in theirs."""
    return re.sub(r"\x1b\[[0-9;]*m", "", message)
