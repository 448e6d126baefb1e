"""The rules of the package's layout that a linter doesn't know."""

import ast
import subprocess
import sys
from collections import Counter

import pytest
from sheet_cases import COURSE

MODULES = [path for path in COURSE.root.glob("src/**/*.py") if path.stem != "__init__"]


def test_no_two_modules_and_no_two_public_classes_share_a_name():
    classes = [
        node.name
        for path in MODULES
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    ]
    uses = Counter([path.stem for path in MODULES] + classes)
    assert [name for name, count in uses.items() if count > 1] == []


@pytest.mark.parametrize(
    "code",
    [
        "from keras.src.backend import common\ncommon",
        "from tensorflow.python.framework import ops\nops",
        "from rdata.parser._xdr import ParserXDR\nParserXDR",
        "import keras\nkeras.Model()._flatten_layers",
    ],
)
def test_the_linter_refuses_a_private_name(code):
    words = [sys.executable, "-m", "ruff", "check", "--stdin-filename", "src/tabcourse/new.py"]
    done = subprocess.run(words, input=code, text=True, capture_output=True, cwd=COURSE.root)
    assert "Private" in done.stdout or "is banned" in done.stdout
