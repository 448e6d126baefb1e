"""The files that were handed in, from a folder or a zip. Nothing is ever unpacked to disk."""

import io
import os
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from tabcourse.errors import CourseError

MOST_FILE_BYTES = 100_000_000
MOST_ZIP_BYTES = 5_000_000_000  # unpacked
MOST_ZIP_FILES = 20_000
_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"}
_UTF8_NAMES = 0x800


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath  # within the folder or zip
    modified: float = 0
    content: bytes = b""
    problem: str = ""  # why there is no content
    too_large: bool = False
    ignored: bool = False  # it is no one's work


def _path(name: str) -> PurePosixPath:
    name = name.encode(errors="replace").decode().replace("\\", "/")
    return PurePosixPath(unicodedata.normalize("NFC", name))


def _is_litter(path: PurePosixPath) -> bool:
    return any(part.startswith((".", "~$")) or part in _LITTER for part in path.parts)


def _too_large(path: PurePosixPath, modified: float, what: str) -> Upload:
    return Upload(path, modified, problem=f"{what} It was not opened.", too_large=True)


def _file(
    path: PurePosixPath, modified: float, size: int, read: Callable[[], bytes], open_zips: bool
) -> Iterator[Upload]:
    if size > MOST_FILE_BYTES:
        yield _too_large(path, modified, f"The file is over {MOST_FILE_BYTES // 10**6} MB.")
        return
    try:
        content = read()
    except Exception as error:  # each of zip's decompressors has errors of its own
        yield Upload(path, modified, problem=f"The file can't be read ({error}).")
        return
    if open_zips and path.suffix.lower() == ".zip":
        yield from _zip(io.BytesIO(content), path, modified, 3 * MOST_FILE_BYTES, open_zips=False)
    else:
        yield Upload(path, modified, content)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression is unusual")  # and unpacks without regard to a limit
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def _zip(
    source: Path | io.BytesIO, path: PurePosixPath, modified: float, most: int, open_zips: bool
) -> Iterator[Upload]:
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        yield Upload(path, modified, problem=f"The zip can't be opened ({error}).")
        return
    with archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        size = sum(entry.file_size for entry in entries if entry.file_size <= MOST_FILE_BYTES)
        if len(entries) > MOST_ZIP_FILES or size > most:
            limit = f"{MOST_ZIP_FILES:,} files or {most // 10**6:,} MB"
            yield _too_large(path, modified, f"The zip holds over {limit}.")
            return
        # A student's own zip is like a folder of that name.
        base = PurePosixPath() if isinstance(source, Path) else path
        for entry in entries:
            name = _path(_entry_name(entry))
            if ".." in name.parts or PureWindowsPath(name).anchor:
                yield Upload(name, problem="Its path leads out of the zip.", ignored=True)
            elif _is_litter(name):
                yield Upload(base / name, problem="A hidden or system file.", ignored=True)
            else:
                with suppress(ValueError):
                    modified = datetime(*entry.date_time).timestamp()
                read = partial(_read_entry, archive, entry)
                yield from _file(base / name, modified, entry.file_size, read, open_zips)


def _on_disk(file: Path, path: PurePosixPath) -> Iterator[Upload]:
    details = file.lstat()
    if _is_litter(path):
        yield Upload(path, problem="A hidden or system file.", ignored=True)
    elif not stat.S_ISREG(details.st_mode):
        yield Upload(path, problem="It is a link, not a file, and was not followed.")
    else:
        yield from _file(path, details.st_mtime, details.st_size, file.read_bytes, open_zips=True)


def find(source: Path, leave_out: Sequence[Path] = ()) -> Iterator[Upload]:
    """Each file in a folder or zip, one in memory at a time. `source` may also be one notebook."""
    if not source.exists():
        raise CourseError(f"{source} doesn't exist. Name a folder or a zip of notebooks.")
    source, skipped = source.resolve(), {path.resolve() for path in leave_out}
    if source.is_file() and source.suffix.lower() == ".zip":
        yield from _zip(source, _path(source.name), 0, MOST_ZIP_BYTES, open_zips=True)
    elif source.is_file():
        yield from _on_disk(source, _path(source.name))
    for folder, subfolders, names in os.walk(source):
        here = Path(folder)
        hidden = [name for name in subfolders if name[0] == "." or (here / name).is_symlink()]
        subfolders[:] = sorted(n for n in subfolders if n not in hidden and here / n not in skipped)
        for file in (here / name for name in sorted(names + hidden)):
            if file not in skipped:
                yield from _on_disk(file, _path(file.relative_to(source).as_posix()))
