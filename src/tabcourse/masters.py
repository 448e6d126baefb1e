"""Which notebooks in a folder of the course are its own, and not a reader's copies."""

import json
from contextlib import suppress
from pathlib import Path


def _is_copy(path: Path, original: Path) -> bool:
    """Such as 04-one-neuron-Copy1.ipynb, or a file "saved as" that still records the old name."""
    if path == original or path.name[:2] != original.name[:2]:
        return False
    with suppress(ValueError, LookupError, TypeError):
        if json.loads(path.read_bytes())["metadata"]["tabcourse"]["name"] == original.name:
            return True
    return path.stem.startswith(original.stem)


def in_folder(folder: Path) -> list[Path]:
    numbered = sorted(folder.glob("[0-9][0-9]-*.ipynb"))
    return [path for path in numbered if not any(_is_copy(path, other) for other in numbered)]
