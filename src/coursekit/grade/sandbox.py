"""Confines a process: it reads only the given paths, writes in one folder, and has no network.

Linux has Landlock for files and seccomp for sockets. Unlike bubblewrap, they need no user
namespace, which Ubuntu 24.04 withholds, and a forked process can apply them to itself.
"""

import ctypes
import errno
import json
import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from coursekit.util.errors import CourseError

SYSTEM = [
    *["/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/sys/devices/system"],
    *["/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"],
    *["/etc/os-release", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/fs/cgroup"],
    *["/dev/random", "/dev/urandom", "/dev/zero"],
    *["/System/Library", "/Library/Fonts", "/private/var/db/timezone", "/private/var/select"],
    *["/opt/homebrew/Cellar"],
]
# Landlock does not govern a file's mode, owner, times or attributes.
METADATA_CALLS = [
    *["chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat"],
    *["utime", "utimes", "futimesat", "utimensat", "setxattr", "lsetxattr", "fsetxattr"],
    *["removexattr", "lremovexattr", "fremovexattr"],
]
# fchmodat2, setxattrat and removexattrat, by number, since an older libseccomp lacks the names.
NEWER_METADATA_CALLS = [452, 463, 466]
SEATBELT = """
(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name-prefix "kern.os") (sysctl-name "kern.hostname") (sysctl-name "kern.version"))
(allow file-read* file-map-executable (literal "/") {readable})
(allow file-read* file-write* (literal "/dev/null") {writable})
"""


def readable_paths(needed: Iterable[Path], private: Iterable[Path]) -> list[Path]:
    """The system, Python and what is `needed`, less any `private` path that lies within them."""
    python = [sys.prefix, sys.base_prefix, site.getusersitepackages()]
    hidden = {path.resolve() for path in private}
    wanted = {path.resolve() for path in [*map(Path, [*SYSTEM, *python]), *needed]}
    return [part for path in sorted(wanted) if path.exists() for part in _without(path, hidden)]


def _without(path: Path, hidden: set[Path]) -> Iterator[Path]:
    if not any(each.is_relative_to(path) for each in hidden):
        yield path
    elif path not in hidden:
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _without(child, hidden)


def enter(readable: list[Path], writable: Path) -> None:
    """For good, and for every process that this one starts. Raises an error if it cannot."""
    if sys.platform == "linux":
        _landlock(readable, writable)
        _seccomp()
    elif sys.platform == "darwin":
        _seatbelt(readable, writable)
    else:
        raise CourseError("only Linux and macOS have one")
    try:
        next(writable.parent.iterdir())
    except PermissionError:
        return
    raise CourseError("it started, but did not keep other folders closed")


def _landlock(readable: list[Path], writable: Path) -> None:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)  # an older kernel knows fewer rights: see _seccomp
    for path in [*readable, Path("/proc/self")]:
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.EXECUTE | listing)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.allow_read_write(writable)
    rules.add_path_rule(writable, access=AccessFs.EXECUTE | AccessFs.REFER)
    rules.apply()


def _seccomp() -> None:
    """Deny what Landlock leaves open."""
    import socket

    import pyseccomp as seccomp

    def having(argument: int, mask: int, value: int) -> object:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    rules, deny = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EACCES)
    # No socket of any family. A connected pair, which asyncio needs, can reach only itself.
    for call in ["socket", "io_uring_setup", "keyctl", "add_key", "request_key"]:
        rules.add_rule(deny, call)
    rules.add_rule(deny, "socketpair", having(1, socket.SOCK_DGRAM, socket.SOCK_DGRAM))
    # Before Linux 6.2, Landlock lets a file be emptied without being opened for writing.
    rules.add_rule(deny, "truncate")
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "openat2")
    for call, flags in [("open", 1), ("openat", 2)]:
        rules.add_rule(deny, call, having(flags, os.O_ACCMODE | os.O_TRUNC, os.O_TRUNC))
    # These report success and do nothing, so that shutil.copy still works.
    for name_or_number in [*METADATA_CALLS, *NEWER_METADATA_CALLS]:
        rules.add_rule(seccomp.ERRNO(0), name_or_number)
    rules.load()


def _seatbelt(readable: list[Path], writable: Path) -> None:
    """What `sandbox-exec` does, but for a process that is already running."""

    def filters(paths: list[Path]) -> str:
        return " ".join(f"(subpath {json.dumps(str(p), ensure_ascii=False)})" for p in paths)

    profile = SEATBELT.format(readable=filters(readable), writable=filters([writable]))
    error = ctypes.c_char_p()
    if ctypes.CDLL(None).sandbox_init(profile.encode(), ctypes.c_uint64(0), ctypes.byref(error)):
        raise CourseError((error.value or b"sandbox_init failed").decode())
