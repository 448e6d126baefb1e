"""Errors as a user should see them."""

import re
from importlib.util import find_spec


class CourseError(Exception):
    """A problem whose message says what to do next. Commands print it with no traceback."""


class ModelError(CourseError, ValueError):
    """Bad data, settings or network. A ValueError too, as scikit-learn expects."""


class NeedsPlainFit(Exception):
    """The compiled loop can't train this model. Raised before any weight has changed."""


def not_installed(module: str) -> str:
    package = module.partition(".")[0]
    extra = "models" if package in ("keras", "tensorflow", "xgboost") else "book"
    return (
        f"{package} isn't installed. The course's `{extra}` extra is missing, unless you added "
        f'that import. In the course\'s folder, run `make setup` or `pip install ".[{extra}]"`.'
    )


def require(module: str) -> None:
    """Fail now for lack of a module that only a subprocess would import."""
    if not find_spec(module):
        raise CourseError(not_installed(module))


def without_colours(message: str) -> str:
    """A message without the terminal codes that Keras and IPython put in theirs."""
    return re.sub(r"\x1b\[[0-9;]*m", "", message)
