"""A filter of system calls for the sandbox, as the kernel's BPF instructions.

Resource limits do not cap root's processes, nor memory held outside a process. This does.
"""

import errno
import struct

# Each processor's audit code, and the numbers of: clone, clone3, fork and vfork; socket and
# socketpair; memfd_create, memfd_secret, shmget, msgget, semget and mq_open; unshare, ptrace,
# io_uring_setup, bpf, add_key, request_key and keyctl; fallocate.
DENIED = {
    "x86_64": (
        0xC000003E,
        "56 435 57 58  41 53  319 447 29 68 64 240  272 101 425 321 248 249 250  285",
    ),
    "aarch64": (
        0xC00000B7,
        "220 435  198 199  279 447 194 186 190 180  97 117 425 280 217 218 219  47",
    ),
}
LOAD, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x15, 0x35, 0x06
ALLOW, DENY = 0x7FFF0000, 0x00050000 | errno.EPERM
NUMBER, ARCHITECTURE = 0, 4  # places in the kernel's record of a call
X32 = 0x40000000  # the same calls again, under other numbers


def call_filter(machine: str) -> bytes:
    code, denied = DENIED[machine]
    # An instruction is (operation, lines to skip if true, lines to skip if false, operand).
    deny = (RETURN, 0, 0, DENY)
    program = [(LOAD, 0, 0, ARCHITECTURE), (IF_EQUAL, 1, 0, code), deny]
    program += [(LOAD, 0, 0, NUMBER), (IF_AT_LEAST, 0, 1, X32), deny]
    for number in denied.split():
        program += [(IF_EQUAL, 0, 1, int(number)), deny]
    return b"".join(struct.pack("HBBI", *line) for line in [*program, (RETURN, 0, 0, ALLOW)])
