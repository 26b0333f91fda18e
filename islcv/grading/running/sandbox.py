"""Confine a process before it runs a student's code. Linux only.

Landlock decides which files it may open. A seccomp filter shuts what Landlock leaves open: sockets
other than TCP, changes to a file's mode or owner, and reaching other processes.
"""

import contextlib
import ctypes
import errno
import importlib.util
import os
import platform
import site
import socket
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from islcv.datasets import shipped

_OLDEST_LANDLOCK = 3  # before it, any file could be truncated
_SCOPED_SIGNALS = 6
_X32 = 0x40000000  # x86-64 has a second number for each system call

_SOFTWARE = ("bin", "lib", "lib64", "share", "pyvenv.cfg")
_SYSTEM = (
    "/etc/ld.so.cache /etc/localtime /etc/fonts /etc/mime.types /etc/os-release /dev/urandom "
    "/dev/random /dev/zero /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu "
    "/sys/fs/cgroup"
)
_REFUSED = (
    "connect io_uring_setup setsid setpgid ptrace keyctl add_key request_key shmget shmat msgget "
    "msgsnd msgrcv semget mq_open unshare setpriority"
)
# These report success and do nothing, so that copying a file with its mode and dates still works.
_IGNORED = (
    "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat "
    "setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat"
)
_SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"


def why_unavailable() -> str | None:
    """Say why this machine cannot isolate student code, if it cannot."""
    if sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        return "isolation needs Linux on x86-64 or 64-bit Arm"
    import landlockpy
    import seccompy

    with contextlib.suppress(OSError):  # a container's own filter may forbid the question
        if landlockpy.abi_version() >= _OLDEST_LANDLOCK and seccompy.supported():
            return None
    return "isolation needs Linux 6.2 or newer, with Landlock and seccomp switched on"


def readable_paths(packages: Iterable[str], private: Iterable[Path]) -> list[tuple[str, bool]]:
    """The software that a kernel may read, less anything private that lies within it.

    Each path comes with whether its contents may be read, or only the names in it.
    """
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}
    roots = [Path(prefix, name) for prefix in prefixes for name in _SOFTWARE]
    roots += map(Path, [*_SYSTEM.split(), *site.getsitepackages(), site.getusersitepackages()])
    roots += [shipped("data"), *_package_folders({"islcv", *packages})]
    allowed = {root.resolve() for root in roots if os.path.exists(root)}
    secret = {Path.home(), Path(tempfile.gettempdir()), shipped("notebooks"), *private}
    hidden = {path.resolve() for path in secret} - allowed
    return [grant for root in sorted(allowed) for grant in _carve(root, hidden)]


def _package_folders(packages: set[str]) -> Iterator[Path]:
    """An editable install lives in a checkout, of which only the package may be read."""
    for package in packages:
        if spec := importlib.util.find_spec(package):
            yield from map(Path, spec.submodule_search_locations or [])
            if spec.has_location and spec.origin:
                yield Path(spec.origin)


def _carve(root: Path, hidden: set[Path]) -> Iterator[tuple[str, bool]]:
    """Landlock can only grant, so a folder with a secret in it is granted entry by entry."""
    if root in hidden or root.is_symlink():
        return
    inside = {path for path in hidden if path.is_relative_to(root)}
    yield str(root), not inside
    if inside:
        for entry in root.iterdir():
            yield from _carve(entry, inside)


def limit_resources(memory: int, file_size: int) -> None:
    """Cap the memory that this process may add, the size of a file, and new processes."""
    import resource

    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    threads = int(Path("/proc/loadavg").read_text().split()[3].split("/")[1])
    for kind, limit in (
        (resource.RLIMIT_AS, in_use + memory),
        (resource.RLIMIT_FSIZE, file_size),
        (resource.RLIMIT_NPROC, threads + 1000),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(kind, (limit, limit))


def confine(folder: Path, readable: Iterable[tuple[str, bool]]) -> None:
    """Confine this process for good. Both mechanisms act on one thread, so start none before."""
    _restrict_files(folder, readable)
    _restrict_system_calls()
    _drop_capabilities()


def _restrict_files(folder: Path, readable: Iterable[tuple[str, bool]]) -> None:
    from landlockpy import AccessFS, Ruleset, Scope

    read = AccessFS.READ_FILE | AccessFS.EXECUTE
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path, contents in [*readable, ("/proc/self", True)]:
            listing = AccessFS.READ_DIR if os.path.isdir(path) else AccessFS.NONE
            with contextlib.suppress(FileNotFoundError):
                rules.allow_path(path, listing | read if contents else listing)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        rules.allow_path(folder, rules.handled_fs & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK))
        rules.restrict()


def _restrict_system_calls() -> None:
    import landlockpy
    from seccompy import ArgCmp, CmpOp, Filter
    from seccompy.syscalls import syscall_nr

    # The kernel listens on Unix stream sockets and never connects. A datagram needs no connect.
    not_streams = [
        ArgCmp(1, CmpOp.MASKED_EQ, kind, mask=0xF) for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW)
    ]
    rules: list[tuple[str, int, list[ArgCmp]]] = [
        *((call, errno.EPERM, []) for call in _REFUSED.split()),
        *((call, 0, []) for call in _IGNORED.split()),
        # ZeroMQ aborts on any other error when it lists the network's interfaces.
        ("socket", errno.EOPNOTSUPP, [ArgCmp(0, CmpOp.NE, socket.AF_UNIX)]),
        *((call, errno.EPERM, [kind]) for call in ("socket", "socketpair") for kind in not_streams),
        ("prlimit64", errno.EPERM, [ArgCmp(0, CmpOp.NE, 0)]),
    ]
    if landlockpy.abi_version() < _SCOPED_SIGNALS:
        rules += [
            (call, errno.EPERM, [ArgCmp(0, CmpOp.NE, os.getpid())]) for call in _SIGNALS.split()
        ]
    for numbering in (0, _X32):
        calls = Filter()
        for call, error, arguments in rules:
            try:
                number = syscall_nr(call)
            except ValueError:  # Arm lacks the older calls
                continue
            calls.errno(number | numbering, error, args=arguments)
        calls.load()


def _drop_capabilities() -> None:
    """Graders in containers run as root, which could otherwise lift its own limits."""
    version_3, this_process = 0x20080522, 0
    header, nothing = (ctypes.c_uint32 * 2)(version_3, this_process), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None, use_errno=True).capset(header, nothing):
        raise OSError(ctypes.get_errno(), "could not drop capabilities")
