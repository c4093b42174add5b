"""Which GPUs are here, whether a build runs on them, and what to fix if not.

Every call is safe before a fork, loads no vendor library into this process, and releases the GIL
while it waits. "Could not tell" raises GpuCheckError; it never reads as "no GPU".
"""

from __future__ import annotations

from ._native import GpuCheckError
from ._queries import (
    cuda_compute_capability,
    cuda_device_count,
    cuda_driver_present,
    cuda_supports,
    opencl_device_count,
    opencl_supports,
)

TYPE_CHECKING = False  # Importing typing would double the import time.
if TYPE_CHECKING:
    __version__: str
    from ._details import (
        CudaDevice,
        Finding,
        GpuCheckWarning,
        OpenclDevice,
        check_build,
        cuda_devices,
        findings,
        library_version,
        opencl_devices,
        require,
    )

__all__ = [
    "CudaDevice",
    "Finding",
    "GpuCheckError",
    "GpuCheckWarning",
    "OpenclDevice",
    "check_build",
    "cuda_compute_capability",
    "cuda_device_count",
    "cuda_devices",
    "cuda_driver_present",
    "cuda_supports",
    "findings",
    "library_version",
    "opencl_device_count",
    "opencl_devices",
    "opencl_supports",
    "require",
]

if not TYPE_CHECKING:

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> object:
        if name == "__version__":
            from importlib.metadata import version

            return version("gpucheck")
        if name not in __all__:
            raise AttributeError(f"module 'gpucheck' has no attribute {name!r}")
        from . import _details

        return getattr(_details, name)
