"""For pytest."""

from __future__ import annotations

import pytest

from ._details import require
from ._native import GpuCheckError
from ._queries import cuda_device_count


def skip_without(needs: str, device: int | None = None) -> None:
    """Skips the test where the machine lacks "fp64", "opencl,fp64", "cudnn" and the like.

    A broken driver, or a probe that could not tell, still fails it.
    """
    __tracebackhide__ = True
    try:
        require(needs, device)
    except GpuCheckError as error:
        if error.status not in ("unsupported", "absent", "no such device"):
            raise
        if error.status == "no such device" and "opencl" not in needs.lower():
            cuda_device_count()  # Raises if the driver is broken as well.
        pytest.skip(error.reason, allow_module_level=True)
