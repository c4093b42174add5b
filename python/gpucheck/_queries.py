"""The short queries."""

from __future__ import annotations

from ctypes import byref, c_bool, c_char_p, c_int

from ._native import as_int, library, raise_for

FEATURES = ("fp64", "fp16", "bf16", "tf32", "fp8", "fp4", "int8", "tensor-cores")


def check(status: int, api: str, device: int = -1) -> None:
    """Raises for a status, with the cause that the rules give."""
    if status:
        reason = c_char_p()
        library.gpucheck_require(None, max(device, -1), api.encode(), byref(reason))
        raise_for(status, reason.value)


def feature_number(feature: str) -> int:
    name = feature.strip().lower().replace("_", "-")
    if name not in FEATURES:
        raise ValueError(f"{feature!r} is not a feature; use one of {', '.join(FEATURES)}")
    return FEATURES.index(name)


def _count(api: str) -> int:
    count = c_int()
    check(library[f"gpucheck_{api}_device_count"](byref(count)), api)
    return count.value


def _supports(api: str, device: int, feature: str) -> bool:
    supported = c_bool()
    ask = library[f"gpucheck_{api}_supports"]
    check(ask(as_int(device), feature_number(feature), byref(supported)), api, device)
    return supported.value


def cuda_driver_present() -> bool:
    """A stub is not present."""
    present = c_bool()
    check(library.gpucheck_cuda_driver_present(byref(present)), "cuda")
    return present.value


def cuda_device_count() -> int:
    """0 on a machine without GPUs. It follows CUDA_VISIBLE_DEVICES."""
    return _count("cuda")


def opencl_device_count() -> int:
    return _count("opencl")


def cuda_compute_capability(device: int = 0) -> tuple[int, int]:
    major, minor = c_int(), c_int()
    status = library.gpucheck_cuda_compute_capability(as_int(device), byref(major), byref(minor))
    check(status, "cuda", device)
    return major.value, minor.value


def cuda_supports(device: int, feature: str) -> bool:
    return _supports("cuda", device, feature)


def opencl_supports(device: int, feature: str) -> bool:
    return _supports("opencl", device, feature)
