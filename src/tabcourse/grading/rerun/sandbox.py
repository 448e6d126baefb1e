"""A bubblewrap sandbox for one run, and the way into it for a process that is already running.

Starting Python inside bubblewrap would import TensorFlow again for each submission. So bubblewrap
only holds the sandbox open, and a fork that has TensorFlow loaded joins it, as `nsenter` would.
"""

import ctypes
import fcntl
import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

import tabcourse
from tabcourse.checks import sheets
from tabcourse.data import bundled
from tabcourse.errors import CourseError
from tabcourse.grading.rerun.limits import Limits

PACKAGE = Path(tabcourse.__file__).parent
WORKING_FOLDER = "/content"  # as in Colab, so that a path written there still works
NOBODY = 65534
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_WRITABLE = ("/tmp", WORKING_FOLDER, "/dev/shm")
_REMOUNT_NOSUID_NODEV = 32 | 2 | 4
_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts"]
_NAMESPACES = ("net", "ipc", "uts", "pid", "mnt")
_NS_GET_USERNS = 0xB701
_CLONE_NEWUSER = 0x10000000
_PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 4, 38
_CAPABILITY_VERSION_3 = 0x20080522


class Unavailable(CourseError):
    def __init__(self, reason: str) -> None:
        cure = (
            "On Linux or WSL 2, install bubblewrap 0.5 or newer (apt install bubblewrap).\n"
            "     It needs user namespaces, which a container may forbid."
        )
        if shutil.which("bwrap") and APPARMOR.exists() and APPARMOR.read_text().strip() == "1":
            cure = (
                "AppArmor forbids the user namespaces that bubblewrap needs. Allow them until the\n"
                f"     next restart with: sudo sysctl -w kernel.{APPARMOR.name}=0"
            )
        super().__init__(
            f"Students' code can't be confined here: {reason}\nNothing was run. The choices:\n"
            f"  1. {cure}\n"
            "  2. Grade on Gradescope: see `tabcourse gradescope --help`.\n"
            "  3. Pass --unconfined, on a machine that holds nothing of value. Submissions can\n"
            "     then read and change your files and the grades, and use the network."
        )


def _libraries() -> set[Path]:
    """Where Python and its packages are. Not a whole prefix, which can be someone's own folder."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    parts = {p / part for p in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")}
    packages = [*site.getsitepackages(), site.getusersitepackages()]
    return parts | {PACKAGE, bundled.FOLDER, *(Path(p) for p in packages if p in sys.path)}


def command(shown: Iterable[Path], hidden: Iterable[Path]) -> list[str]:
    """The bubblewrap command for a sandbox that can read the system, Python and `shown`.

    `hidden` stays out of sight even where it lies within one of those.
    """
    program = shutil.which("bwrap")
    if not program:
        raise Unavailable("bubblewrap (the program `bwrap`) is not installed.")
    readable = {path for path in (*map(Path, _SYSTEM), *_libraries(), *shown) if path.exists()}
    mounts = {path: ["--ro-bind", str(path), str(path)] for path in readable}
    for secret in (path.resolve() for path in (*hidden, sheets.IN_WHEEL) if path.exists()):
        for folder in (path for path in readable if path.resolve() in secret.parents):
            place = folder / secret.relative_to(folder.resolve())
            cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
            mounts.setdefault(place, [*cover, str(place)])

    arguments = [program, "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    arguments += [f"--unshare-{name}" for name in ("net", "ipc", "uts", "pid")]
    arguments += ["--proc", "/proc", "--dev", "/dev"]
    for folder_name in _WRITABLE:
        arguments += ["--perms", "1777", "--tmpfs", folder_name]
    for path in sorted(mounts):  # a folder before what is in it
        arguments += [part for up in reversed(path.parents[:-1]) for part in ("--dir", str(up))]
        arguments += mounts[path]
    covers = [mount[1] for mount in mounts.values() if mount[0] == "--tmpfs"]
    # With /proc read-only, no one can map a user, and so no one can make further namespaces.
    for folder_name in (*covers, "/proc", "/dev", "/"):
        arguments += ["--remount-ro", folder_name]
    return arguments


@contextmanager
def opened(arguments: list[str]) -> Iterator[psutil.Process]:
    """Hold a sandbox open, giving its first process. Leaving kills everything inside."""
    report, report_end = os.pipe()
    with (
        os.fdopen(report, "rb") as reported,
        subprocess.Popen(
            [*arguments, "--info-fd", str(report_end), "cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[report_end],
            env={"PATH": "/usr/bin:/bin"},
            bufsize=0,
            process_group=0,
        ) as holder,
    ):
        os.close(report_end)
        assert holder.stdin and holder.stdout
        with suppress(BrokenPipeError):
            holder.stdin.write(b"ready\n")
        if (echo := holder.stdout.readline()) != b"ready\n":  # cat starts once all is mounted
            raise Unavailable(echo.decode(errors="replace").strip() or "bubblewrap stopped.")
        first = psutil.Process(json.load(reported)["child-pid"])
        try:
            yield first
        finally:
            with suppress(psutil.NoSuchProcess):
                first.kill()


def _call(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) != 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def join(pid: int, limits: Limits) -> None:
    """Enter the sandbox of process `pid`. Fork next: only children get its process numbers."""
    spaces = [os.open(f"/proc/{pid}/ns/{name}", os.O_RDONLY) for name in _NAMESPACES]
    owner = fcntl.ioctl(spaces[-1], _NS_GET_USERNS)
    if os.path.samestat(os.fstat(owner), Path("/proc/self/ns/user").stat()):
        os.close(owner)  # root needs no user namespace
    else:
        spaces.insert(0, owner)
    for space in spaces:
        _call("setns", space, 0)
        os.close(space)
    for folder in _WRITABLE:  # here, because bubblewrap 0.6 has no --size
        size = f"size={limits.disk_mb}m".encode()
        _call("mount", None, folder.encode(), None, ctypes.c_ulong(_REMOUNT_NOSUID_NODEV), size)


def become_nobody() -> None:
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    _call("prctl", _PR_SET_DUMPABLE, 1, 0, 0, 0)  # or it couldn't read its own /proc entries


def give_up_privileges(was_root: bool) -> None:
    """Lose, for good, the powers that joining took."""
    if was_root:
        become_nobody()  # the limit on processes doesn't bind root
    _call("unshare", _CLONE_NEWUSER)  # and is counted afresh in a new user namespace
    _call("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
