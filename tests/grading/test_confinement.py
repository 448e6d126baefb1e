"""Each limit of the sandbox, tried on files and listeners that the tests make themselves."""

import shutil
import site
import socket
import textwrap
from pathlib import Path

import psutil
import pytest
from grading.kit import ALL, DRAW, SHEET, SOLVED, code, needs_bubblewrap
from sheet_cases import COURSE

from tabcourse.grading.marking import tasks
from tabcourse.grading.rerun import sandbox
from tabcourse.grading.rerun.limits import Limits
from tabcourse.grading.rerun.runner import running

pytestmark = needs_bubblewrap


def notes(runner, text, **limits):
    """What went wrong when this code ran as a submission."""
    notebook = [code("import os, socket, time\n" + textwrap.dedent(text))]
    return " ".join(tasks.mark(runner, notebook, DRAW, Limits(**limits)).notes)


def test_no_network(runner):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        assert "ConnectionRefused" in notes(runner, f"socket.create_connection({address}, 2)")
        socket.create_connection(address, 2).close()  # it was there to be reached


def test_no_sight_of_other_files(runner, tmp_path):
    (tmp_path / "gradebook.csv").write_text("private")
    tmp_path.chmod(0o755)
    for path in (
        tmp_path / "gradebook.csv",
        COURSE.solutions[0],
        COURSE.checks / "judges/sheet_01.py",
    ):
        assert "FileNotFoundError" in notes(runner, f"open({str(path)!r})")


def test_private_folder_is_covered_even_inside_a_readable_one(tmp_path):
    for name in ("library/module.py", "library/course/solution.ipynb", "library/roster.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    library = tmp_path / "library"
    command = sandbox.command([library], [library / "course", library / "roster.csv"])
    with sandbox.opened(command) as first:
        inside = Path(f"/proc/{first.pid}/root{library}")
        assert [path.name for path in inside.rglob("*") if path.is_file()] == ["module.py"]


def test_no_sight_of_the_environment_or_other_processes(monkeypatch):
    monkeypatch.setenv("MADE_UP_SETTING", "private")
    look = """
        assert b"MADE_UP_SETTING" not in open("/proc/self/environ", "rb").read()
        assert len([name for name in os.listdir("/proc") if name.isdigit()]) == 3
        assert "CapEff:\\t0000000000000000" in open("/proc/self/status").read()
    """
    with running(SHEET, "bubblewrap") as fresh:
        assert notes(fresh, look) == ""


@pytest.mark.parametrize("folder", ["/", "/dev", site.getsitepackages()[0], sandbox.PACKAGE])
def test_only_scratch_folders_are_writable(runner, folder):
    check = f"assert os.statvfs({str(folder)!r}).f_flag & os.ST_RDONLY"
    assert notes(runner, check) == ""


def test_nothing_passes_from_one_submission_to_the_next(runner):
    leave = """
        import numpy, pandas
        for folder in (".", "/tmp", "/dev/shm"): open(folder + "/left", "w").close()
        numpy.left = pandas.Series.mean = os.environ["LEFT"] = "left"
    """
    find = """
        import numpy
        assert not any(os.path.exists(folder + "/left") for folder in (".", "/tmp", "/dev/shm"))
        assert not hasattr(numpy, "left") and "LEFT" not in os.environ
    """
    assert notes(runner, leave) == notes(runner, find) == ""
    assert tasks.mark(runner, SOLVED, DRAW, Limits()).passed() == ALL


def test_disk_is_limited(runner):
    fill = "for n in range(8): open(f'{FOLDER}/{n}', 'wb').write(bytes(2**20))"
    for folder in ("/content", "/tmp", "/dev/shm"):
        assert "No space left" in notes(runner, f"FOLDER = {folder!r}\n{fill}", disk_mb=4)


def test_memory_is_limited(runner):
    assert "MemoryError" in notes(runner, "x = bytearray(900 * 2**20)", memory_mb=600)


def test_memory_is_limited_over_all_processes(runner):
    spread = """
        for _ in range(4):
            if os.fork() == 0:
                x = b"x" * 200 * 2**20
                time.sleep(30)
                os._exit(0)
        else:
            time.sleep(30)
    """
    assert "used over 600 MB of memory" in notes(runner, spread, memory_mb=600)


def test_processes_are_limited_and_none_outlives_the_run(runner):
    tasks.mark(runner, [], DRAW, Limits())
    before = set(psutil.Process().children(recursive=True))
    many = "for _ in range(40): os.posix_spawn('/bin/sleep', ['sleep', '31.25'], {}, setsid=True)"
    assert "BlockingIOError" in notes(runner, many, processes=12)
    left = [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "31.25"]]
    assert not psutil.wait_procs(set(left) - before, timeout=10)[1]


def test_whole_notebook_has_a_time_limit(runner, monkeypatch):
    monkeypatch.setattr(Limits, "total_seconds", 2)
    assert "ran for over 2 seconds" in notes(runner, "time.sleep(0.5)\n" * 40)


def test_a_bubblewrap_without_the_size_option_still_limits_the_disk(runner, tmp_path, monkeypatch):
    """A stand-in for version 0.6, which Ubuntu 22.04 has."""
    (tmp_path / "bwrap").write_text(
        '#!/bin/sh\ncase " $* " in *" --size "*) echo "Unknown option --size"; exit 1;; esac\n'
        f'exec {shutil.which("bwrap")} "$@"\n'
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    fill = "for n in range(8): open(str(n), 'wb').write(bytes(2**20))"
    assert "No space left" in notes(runner, fill, disk_mb=4)


@pytest.mark.parametrize(("setting", "is_blamed"), [("1\n", True), ("0\n", False)])
def test_apparmors_refusal_comes_with_its_cure(tmp_path, monkeypatch, setting, is_blamed):
    """A stand-in for Ubuntu 24.04: its setting, and what bubblewrap prints there."""
    monkeypatch.setattr(sandbox, "APPARMOR", tmp_path / sandbox.APPARMOR.name)
    sandbox.APPARMOR.write_text(setting)
    refusal = ["sh", "-c", "echo 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted'"]
    with pytest.raises(sandbox.Unavailable, match="RTM_NEWADDR") as raised, sandbox.opened(refusal):
        pass
    cure = "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
    assert (cure in str(raised.value)) == is_blamed
