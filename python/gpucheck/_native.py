"""The C library, and its statuses as exceptions."""

from __future__ import annotations

import ctypes
import os

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "native")
library = ctypes.CDLL(
    os.path.join(FOLDER, "gpucheck-1.dll" if os.name == "nt" else "libgpucheck.so.1")
)
library.gpucheck_status_text.restype = ctypes.c_char_p


class GpuCheckError(RuntimeError):
    """`status` is "could not tell", "broken", "absent", "unsupported" or "no such device"."""

    def __init__(self, status: str, reason: str = "") -> None:
        super().__init__(status, reason)
        self.status = status
        self.reason = reason or status

    def __str__(self) -> str:
        return self.reason


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="backslashreplace")


def as_int(number: int) -> ctypes.c_int:
    """ctypes would wrap a number that is too large round to another device's."""
    converted = ctypes.c_int(number)
    if converted.value != number:
        raise ValueError(f"{number} is not a device number")
    return converted


def raise_for(status: int, reason: bytes | None = None) -> None:
    if not status:
        return
    name = decode(library.gpucheck_status_text(status))
    if name == "invalid argument":
        raise ValueError(decode(reason) or name)
    raise MemoryError if name == "out of memory" else GpuCheckError(name, decode(reason))
