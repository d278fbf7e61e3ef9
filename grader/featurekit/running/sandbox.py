"""Confine a forked worker on Linux: Landlock for files and signals, seccomp for the network.

Both work without privileges, and neither can be undone by the process that asks for it.
"""

import ctypes
import errno
import os
import platform
import site
import struct
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy
import pandas

import featurekit
import phoneboard

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_SET_PDEATHSIG, _SET_SECCOMP, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 1, 22, 36, 38
_CAP_DAC_READ_SEARCH = 1 << 2

_SYSTEM = (
    *(
        "/bin",
        "/lib",
        "/lib64",
        "/usr/bin",
        "/usr/lib",
        "/usr/lib64",
        "/usr/local/lib",
        "/nix/store",
    ),
    *("/usr/share/zoneinfo", "/usr/share/fonts", "/usr/share/locale"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
)

# By machine: its audit architecture, and the calls that Landlock does not cover. They open a
# socket, leave the process group, change another process's limits or a file's metadata.
_SYSTEM_CALLS = {
    "x86_64": (
        0xC000003E,
        {"socket": 41, "setpgid": 109, "setsid": 112, "truncate": 76, "setpriority": 141}
        | {"chmod": 90, "fchmod": 91, "fchmodat": 268, "chown": 92, "fchown": 93, "lchown": 94}
        | {"fchownat": 260, "utime": 132, "utimes": 235, "futimesat": 261, "utimensat": 280}
        | {"setxattr": 188, "lsetxattr": 189, "fsetxattr": 190, "removexattr": 197}
        | {"lremovexattr": 198, "fremovexattr": 199, "keyctl": 250, "request_key": 249},
    ),
    "aarch64": (
        0xC00000B7,
        {"socket": 198, "setpgid": 154, "setsid": 157, "truncate": 45, "setpriority": 140}
        | {"fchmod": 52, "fchmodat": 53, "fchownat": 54, "fchown": 55, "utimensat": 88}
        | {"setxattr": 5, "lsetxattr": 6, "fsetxattr": 7, "removexattr": 14}
        | {"lremovexattr": 15, "fremovexattr": 16, "keyctl": 219, "request_key": 218},
    ),
}
_ON_EVERY_MACHINE = {
    "io_uring_setup": 425,
    "fchmodat2": 452,
    "setxattrat": 463,
    "removexattrat": 466,
}
_CAPSET = {"x86_64": 126, "aarch64": 91}
_PRLIMIT = {"x86_64": 302, "aarch64": 261}


def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _without(path: Path, hidden: Sequence[Path]) -> Iterator[tuple[Path, int]]:
    """Rights for a tree less its hidden parts. Landlock can only allow, so those are gone round."""
    if path in hidden or not path.exists():
        return
    if not any(each.is_relative_to(path) for each in hidden):
        yield path, _READ
        return
    # Python lists a folder to import from it; names alone give nothing away.
    yield path, _READ_DIR
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _without(child, hidden)


def _libraries() -> list[str]:
    installed = [Path(x.__file__ or "").parent.parent for x in (numpy, pandas)]
    own = [Path(x.__file__ or "").parent for x in (featurekit, phoneboard)]
    # A conda or pyenv Python keeps its shared libraries beside the standard library.
    standard = Path(sysconfig.get_path("stdlib")).parent
    sites = [*site.getsitepackages(), site.getusersitepackages()]
    return [*map(str, [*installed, *own, standard]), *sites]


class Sandbox:
    """Prepared once in the parent; `enter` is called in each worker."""

    def __init__(self, hidden: Sequence[Path]) -> None:
        self._libc, self._machine = _libc(), platform.machine()
        self._version = max(0, self._libc.syscall(_CREATE_RULESET, None, 0, 1))
        definitions = Path(featurekit.__file__).parent / "course"
        hidden = [each.resolve() for each in [definitions, *hidden]]
        roots = {Path(each).resolve() for each in [*_SYSTEM, *_libraries()]}
        self._rules = [rule for root in sorted(roots) for rule in _without(root, hidden)]

    def enter(self, scratch: Path) -> list[str]:
        """Returns the protections that are now on."""
        self._prctl(_SET_PDEATHSIG, 9)
        self._prctl(_SET_CHILD_SUBREAPER, 1)
        self._prctl(_SET_NO_NEW_PRIVS, 1)
        protections = []
        if self._version:
            self._restrict_files(scratch)
            protections += ["files", "signals"] if self._version >= 6 else ["files"]
        if self._machine in _SYSTEM_CALLS and struct.calcsize("P") == 8:
            self._drop_capabilities()
            protections += ["network"] if self._restrict_calls() else []
        return protections

    def _prctl(self, option: int, value: int, pointer: object = None) -> int:
        zero = ctypes.c_ulong(0)
        return int(self._libc.prctl(option, ctypes.c_ulong(value), pointer, zero, zero))

    def _restrict_files(self, scratch: Path) -> None:
        known = {1: 13, 2: 14, 3: 15, 4: 15}.get(self._version, 16)
        every_right = (1 << known) - 1
        attributes = struct.pack("QQQ", every_right, 0, 3 if self._version >= 6 else 0)
        ruleset = _checked(self._libc.syscall(_CREATE_RULESET, attributes, len(attributes), 0))
        writable = [(scratch, every_right), (Path(os.devnull), _FILE_RIGHTS)]
        # Landlock also keeps the worker from other processes' memory, environment and files.
        processes = (Path("/proc"), _READ_DIR), (Path(f"/proc/{os.getpid()}"), _READ)
        for path, rights in [*self._rules, *writable, *processes]:
            try:
                descriptor = os.open(path, os.O_PATH | os.O_CLOEXEC)
            except (FileNotFoundError, PermissionError):
                continue
            rights &= every_right if path.is_dir() else _FILE_RIGHTS & every_right
            rule = struct.pack("=Qi", rights, descriptor)
            _checked(self._libc.syscall(_ADD_RULE, ruleset, 1, rule, 0))
            os.close(descriptor)
        _checked(self._libc.syscall(_RESTRICT_SELF, ruleset, 0))
        os.close(ruleset)

    def _drop_capabilities(self) -> None:
        """Root keeps only the right to read the libraries, whoever owns them."""
        header = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
        for kept in (_CAP_DAC_READ_SEARCH, 0):
            sets = struct.pack("6I", kept, kept, 0, 0, 0, 0)
            if self._libc.syscall(_CAPSET[self._machine], header, sets) == 0:
                return

    def _restrict_calls(self) -> bool:
        architecture, calls = _SYSTEM_CALLS[self._machine]
        load, equal, at_least, give = 0x20, 0x15, 0x35, 0x06
        allow, deny = (give, 0, 0, 0x7FFF0000), (give, 0, 0, 0x00050000 | errno.EPERM)
        program = [(load, 0, 0, 4), (equal, 1, 0, architecture), deny]
        # Numbers from 2**30 up are x86's second set of the same calls.
        program += [(load, 0, 0, 0), (at_least, 0, 1, 1 << 30), deny]
        for number in (calls | _ON_EVERY_MACHINE).values():
            program += [(equal, 0, 1, number), deny]
        # prlimit is allowed for process 0 alone, which means the caller.
        program += [
            (equal, 0, 3, _PRLIMIT[self._machine]),
            (load, 0, 0, 16),
            (equal, 1, 0, 0),
            deny,
        ]
        code = ctypes.create_string_buffer(
            b"".join(struct.pack("HBBI", *x) for x in [*program, allow])
        )
        header = struct.pack("HP", len(program) + 1, ctypes.addressof(code))
        return self._prctl(_SET_SECCOMP, 2, header) == 0
