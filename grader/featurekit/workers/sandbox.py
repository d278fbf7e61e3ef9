"""Confine a forked worker on Linux: Landlock for files and signals, seccomp for the network.

Both work without privileges, and neither can be undone by the process that asks for it.
"""

import ctypes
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
from featurekit.workers.seccomp import MACHINES, filter_program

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

_CAPSET = {"x86_64": 126, "aarch64": 91}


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
    own = [Path(featurekit.__file__).parent]
    # A conda or pyenv Python keeps its shared libraries beside the standard library.
    standard = Path(sysconfig.get_path("stdlib")).parent
    sites = [*site.getsitepackages(), site.getusersitepackages()]
    return [*map(str, [*installed, *own, standard]), *sites]


class Sandbox:
    """Prepared once in the parent; `enter` is called in each worker."""

    def __init__(self, hidden: Sequence[Path], packages: Sequence[Path] = ()) -> None:
        self._libc, self._machine = _libc(), platform.machine()
        self._version = max(0, self._libc.syscall(_CREATE_RULESET, None, 0, 1))
        roots = {Path(each).resolve() for each in [*_SYSTEM, *_libraries(), *map(str, packages)]}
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
        if self._machine in MACHINES and struct.calcsize("P") == 8:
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
        # A rule holds an inode, and /proc makes a new one for a folder that left the cache.
        self._pinned = os.open(f"/proc/{os.getpid()}", os.O_PATH | os.O_CLOEXEC)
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
        program = filter_program(self._machine)
        code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *x) for x in program))
        header = struct.pack("HP", len(program), ctypes.addressof(code))
        return self._prctl(_SET_SECCOMP, 2, header) == 0
