"""Reading a data frame that R saved. "R Internals", under Serialization Formats, gives the format.

The rdata package reads any R object, but builds several Python objects for every piece of text.
The French policies hold 1.4 million pieces, and take it about twenty times as long as this.
"""

import bz2
import io
import lzma
import struct
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tabcourse.errors import CourseError

# R's numbers for the kinds of object.
_SYMBOL, _PAIRS, _TEXT, _LOGICALS, _INTEGERS, _REALS, _TEXTS, _LIST = 1, 2, 9, 10, 13, 14, 16, 19
_NULL, _REFERENCE = 254, 255
_HAS_ATTRIBUTES, _IS_LATIN1 = 1 << 9, 1 << 14
_MISSING_INTEGER = -(2**31)


def read_rda(path: Path) -> pd.DataFrame:
    """The one data frame in a bzip2 or xz .rda file, with factors as categories."""
    packed = path.read_bytes()
    stream = io.BytesIO((bz2 if packed.startswith(b"BZh") else lzma).decompress(packed))
    symbols: list[str] = []

    def integer() -> int:
        return struct.unpack(">i", stream.read(4))[0]

    def item() -> Any:
        """A name, a piece of text, a dict, or a vector as (values, attributes)."""
        flags = integer()
        kind = flags & 0xFF
        if kind == _TEXT:
            size, encoding = integer(), "latin-1" if flags & _IS_LATIN1 else "utf-8"
            return stream.read(size).decode(encoding) if size >= 0 else None
        if kind == _SYMBOL:
            symbols.append(item())
            return symbols[-1]
        if kind == _REFERENCE:
            return symbols[(flags >> 8) - 1]
        if kind == _NULL:
            return {}
        if kind == _PAIRS and not flags & _HAS_ATTRIBUTES:
            return {item(): item(), **item()}
        if kind in (_TEXTS, _LIST):
            values: Any = [item() for _ in range(integer())]
        elif kind in (_LOGICALS, _INTEGERS, _REALS):
            dtype = np.dtype(">f8" if kind == _REALS else ">i4")
            values = np.frombuffer(stream.read(integer() * dtype.itemsize), dtype)
            if kind != _REALS:
                values = pd.arrays.IntegerArray(values.astype("int32"), values == _MISSING_INTEGER)
            values = values.astype({_LOGICALS: "boolean", _INTEGERS: "Int32", _REALS: float}[kind])
        else:
            raise CourseError(f"{path.name} holds more than a plain table. Read it with rdata.")
        return values, item() if flags & _HAS_ATTRIBUTES else {}

    stream.seek(len(b"RDX3\nX\n"))
    version, _written_by, _needs = integer(), integer(), integer()
    if version == 3:
        stream.read(integer())  # the name of the writer's own encoding
    ((columns, attributes),) = item().values()
    names = attributes["names"][0]
    return pd.DataFrame({name: _column(*pair) for name, pair in zip(names, columns, strict=True)})


def _column(values: Any, attributes: dict[str, Any]) -> Any:
    if isinstance(values, list):
        return pd.array(values, dtype="string")
    if "levels" not in attributes:
        return values
    names = attributes["levels"][0]  # a level can itself be missing
    levels = pd.Categorical(names, [name for name in names if name is not None])
    return levels.take(values.to_numpy(int, na_value=0) - 1, allow_fill=True)
