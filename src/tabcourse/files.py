"""Write a file so that an interruption, or another process, never meets half of it."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory


def write_atomically(target: Path, content: bytes | Callable[[Path], object]) -> None:
    """`content` is the bytes, or a function that fills the scratch path that it is given."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        part = Path(scratch) / target.name
        if isinstance(content, bytes):
            part.write_bytes(content)
        else:
            content(part)
        part.replace(target)
