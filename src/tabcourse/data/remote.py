"""Finding a published file on this computer, or fetching it, and proving it is the right one."""

import os
import shutil
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

from tabcourse.errors import CourseError
from tabcourse.files import write_atomically

with warnings.catch_warnings():
    # In a notebook without ipywidgets, pooch's progress bar is plain text, which is fine.
    warnings.filterwarnings("ignore", "IProgress not found")
    import pooch

HOST = "https://raw.githubusercontent.com"
RETRY_PAUSES_SECONDS = (0.5, 1.0)
CONNECT_SECONDS = 3.0
SILENCE_SECONDS = 8.0


@dataclass(frozen=True)
class RemoteFile:
    """One file at one commit of a GitHub repository."""

    repository: str
    commit: str
    path: str
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def url(self) -> str:
        return f"{HOST}/{self.repository}/{self.commit}/{self.path}"

    def is_at(self, path: Path) -> bool:
        """Whether `path` holds exactly this file's bytes."""
        return path.is_file() and pooch.file_hash(str(path)) == self.sha256


def cache_folder() -> Path:
    """Where downloads and parsed tables are kept: TABCOURSE_CACHE, or the user's cache folder."""
    return Path(os.environ.get("TABCOURSE_CACHE") or pooch.os_cache("tabcourse")).expanduser()


def supplied_copy(file: RemoteFile) -> Path | None:
    """The file of this name in the TABCOURSE_DATA folder, unchecked, if there is one."""
    folder = os.environ.get("TABCOURSE_DATA")
    path = Path(folder).expanduser() / file.name if folder else None
    return path if path and path.is_file() else None


def find(file: RemoteFile) -> Path | None:
    """A verified copy in TABCOURSE_DATA or the cache, or None. Never uses the network."""
    if supplied := supplied_copy(file):
        if not file.is_at(supplied):
            raise CourseError(
                f"{supplied} is not the file that the course expects: it is cut short, edited or "
                f"another version. Replace it with {file.url}, or remove it to have it downloaded."
            )
        return supplied
    cached = cache_folder() / file.name
    return cached if file.is_at(cached) else None


def fetch(file: RemoteFile, folder: Path) -> Path:
    """Make sure that `folder` holds a verified copy, downloading only if there is none nearby."""
    target = folder / file.name
    if file.is_at(target):
        return target
    if target.exists() and folder != cache_folder():
        raise CourseError(
            f"{target} exists and is not the course's file. Move it away, or use another folder."
        )
    nearby = find(file)
    try:
        if nearby:
            write_atomically(target, lambda part: shutil.copyfile(nearby, part))
        else:
            write_atomically(target, lambda part: _download(file, part, target))
    except OSError as error:
        raise CourseError(
            f"Could not write {target}: {error.strerror}. Use a folder that you can write to; "
            "TABCOURSE_CACHE sets the folder for downloads."
        ) from None
    return target


def _download(file: RemoteFile, part: Path, target: Path) -> None:
    import requests  # Here, because loading from the cache shouldn't wait for this import.

    download = pooch.HTTPDownloader(
        progressbar=True, chunk_size=2**16, timeout=(CONNECT_SECONDS, SILENCE_SECONDS)
    )
    for pause in (0, *RETRY_PAUSES_SECONDS):
        time.sleep(pause)
        try:
            download(file.url, part, None)
        except requests.Timeout:
            reason = "the server did not answer"
            break  # Waiting as long again, twice, would keep a class staring at a silent cell.
        except requests.HTTPError as error:
            reason = f"the server answered {str(error).partition(' for url')[0]}"
        except requests.RequestException:
            reason = "there is no connection, or it broke"
        else:
            if file.is_at(part):
                return
            reason = "what arrived was cut short or altered (its checksum is wrong)"
    raise CourseError(_advice(file, target, reason))


def _advice(file: RemoteFile, target: Path, reason: str) -> str:
    lines = [
        f"Could not download {file.name}: {reason}.",
        f"Try again, or get it by hand from\n    {file.url}\nand save it as\n    {target}",
        "If you were given a folder of the course's data, set TABCOURSE_DATA to that folder.",
    ]
    if folder := os.environ.get("TABCOURSE_DATA"):
        lines.append(f"TABCOURSE_DATA is now {folder}, which holds no {file.name}.")
    if target.exists():
        lines.append(f"The {file.name} already in {target.parent} is incomplete or altered.")
    return "\n".join(lines)
