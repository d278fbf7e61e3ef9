"""The filter for the system calls that Landlock does not cover, or not on every kernel."""

import errno
import os

Instruction = tuple[int, int, int, int]
MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
"""Their audit architectures. Each call below has a number on each of them, in this order."""

_REFUSED = {
    "socket": (41, 198),
    "setpgid": (109, 154),
    "setsid": (112, 157),
    "truncate": (76, 45),
    "setpriority": (141, 140),
    "keyctl": (250, 219),
    "request_key": (249, 218),
    "io_uring_setup": (425, 425),
    "openat2": (437, 437),
}
# These report success and change nothing: `shutil.copy` ends with one, and needs no more.
_IGNORED = {
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
}
_PRLIMIT, _SOCKETPAIR, _UTIMENSAT = (302, 261), (53, 199), (280, 88)
_OPEN, _OPENAT = (2, None), (257, 56)

_LOAD, _AND, _EQUAL, _AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW = (_RETURN, 0, 0, 0x7FFF0000)
_IGNORE = (_RETURN, 0, 0, 0x00050000)
_REFUSE = (_RETURN, 0, 0, 0x00050000 | errno.EPERM)
_SOCKET_TYPE, _SOCK_STREAM, _ACCESS_MODE = 0xF, 1, 3


def _only_if(argument: int, mask: int, *allowed: int) -> list[Instruction]:
    tests = [(_EQUAL, len(allowed) - at, 0, value) for at, value in enumerate(allowed)]
    return [(_LOAD, 0, 0, 16 + 8 * argument), (_AND, 0, 0, mask), *tests, _REFUSE, _ALLOW]


def _truncating_only_to_write(flags: int) -> list[Instruction]:
    """Before Linux 6.2, Landlock lets a file that is opened for reading be emptied."""
    writing = (os.O_TRUNC | os.O_WRONLY, os.O_TRUNC | os.O_RDWR)
    return _only_if(flags, _ACCESS_MODE | os.O_TRUNC, *range(_ACCESS_MODE + 1), *writing)


def filter_program(machine: str) -> list[Instruction]:
    # `Path.touch` makes a file only if setting its time fails.
    no_such_file = (_RETURN, 0, 0, 0x00050000 | errno.ENOENT)
    rules = [
        *((numbers, [_REFUSE]) for numbers in _REFUSED.values()),
        *((numbers, [_IGNORE]) for numbers in _IGNORED.values()),
        (_UTIMENSAT, [(_LOAD, 0, 0, 16 + 8 * 2), (_EQUAL, 0, 1, 0), no_such_file, _IGNORE]),
        # Process 0 is the caller.
        (_PRLIMIT, _only_if(0, 0xFFFFFFFF, 0)),
        # One of a pair of datagram sockets can still send to any address.
        (_SOCKETPAIR, _only_if(1, _SOCKET_TYPE, _SOCK_STREAM)),
        (_OPEN, _truncating_only_to_write(1)),
        (_OPENAT, _truncating_only_to_write(2)),
    ]
    program = [(_LOAD, 0, 0, 4), (_EQUAL, 1, 0, MACHINES[machine]), _REFUSE]
    # Numbers from 2**30 up are x86's second set of the same calls.
    program += [(_LOAD, 0, 0, 0), (_AT_LEAST, 0, 1, 1 << 30), _REFUSE]
    for numbers, verdict in rules:
        if (number := numbers[list(MACHINES).index(machine)]) is not None:
            program += [(_EQUAL, 0, len(verdict), number), *verdict]
    return [*program, _ALLOW]
