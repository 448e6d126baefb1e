"""The case studies' tables: downloaded on first use, then read from a parsed copy."""

import hashlib
from contextlib import suppress
from pathlib import Path

import pandas as pd

from tabcourse.data import case_tables, remote
from tabcourse.data.remote import RemoteFile
from tabcourse.files import write_atomically

_CASDATASETS = ("dutangc/CASdatasets", "9aa07b9d7f07c6d877674decc95503bf1f0fd8c5")

# Each table is built from its files by the function of the same name in case_tables.
FILES: dict[str, tuple[RemoteFile, ...]] = {
    "energy": (
        RemoteFile(
            "tidy-survey-r/srvyrexploR",
            "cdf93166a998c083e774a83c46703a408416380c",
            "data/recs_2015.rda",
            "22bff3c5c09556c9c19e5d767a4aba146db919e971612b978e7fc943f42bfafa",
        ),
        RemoteFile(
            "ummel/fusionModel",
            "784988cb6a024c13d75e7a4cba5186839ad41e75",
            "data/recs.rda",
            "86698a0fca5238a2d76fa58c7e80bc562c65f8cd68b09226a2e8e05dd01e2662",
        ),
    ),
    "swedish_63": (
        RemoteFile(
            "jbrownlee/Datasets",
            "d20fcb6402ae34e653d4513b00f39257bb37ed7f",
            "auto-insurance.csv",
            "d9e3760422d50a8b68176cc233c8b8889badc017f38a1551f2f4ec3efcd9ebe4",
        ),
    ),
    "french_policies": (
        RemoteFile(
            *_CASDATASETS,
            "pkg/data/freMTPL2freq.rda",
            "c25f669e9ba6b639899fccace84a9e81e923bce0ddcc3d5ef79728bf889a6802",
        ),
    ),
    "french_claims": (
        RemoteFile(
            *_CASDATASETS,
            "pkg/data/freMTPL2sev.rda",
            "b83844e069893e3e9e96e4617a50da4537d674bd03b2a53d77696ce859e49401",
        ),
    ),
}


def load(name: str) -> pd.DataFrame:
    """The table `name`, a key of FILES, downloading its files if this computer lacks them."""
    paths = [remote.find(file) or remote.fetch(file, remote.cache_folder()) for file in FILES[name]]
    parsed_copy = remote.cache_folder() / "parsed" / f"{name}-{_fingerprint(name)}.parquet"
    with suppress(OSError, ValueError):  # Not made yet, or damaged: make it again.
        return pd.read_parquet(parsed_copy, page_checksum_verification=True)

    table = getattr(case_tables, name)(*paths)
    with suppress(OSError):  # A cache that can't be written costs time and nothing else.
        write_atomically(parsed_copy, lambda part: table.to_parquet(part, write_page_checksum=True))
    return table


def available(name: str) -> bool:
    """Whether the files of `name` are in TABCOURSE_DATA or the cache. Never uses the network."""
    return all(remote.supplied_copy(file) or remote.find(file) for file in FILES[name])


def fetch_all(folder: Path | None = None) -> Path:
    """Put every file in `folder`, by default the cache, and return that folder."""
    folder = folder.expanduser() if folder else remote.cache_folder()
    for files in FILES.values():
        for file in files:
            remote.fetch(file, folder)
    return folder


def _fingerprint(name: str) -> str:
    """Changes with anything that could change the parsed table, so no stale copy is read."""
    digest = hashlib.sha256(repr((FILES[name], pd.__version__)).encode())
    for module in ("case_tables.py", "rda.py"):
        digest.update(Path(__file__).with_name(module).read_bytes())
    return digest.hexdigest()[:12]
