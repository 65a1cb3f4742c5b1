"""What this machine can run models on. Nothing here imports torch unless there is an NVIDIA driver."""

import ctypes
import os
import sys
from typing import Literal

from loky import cpu_count
from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

from veridic_core.errors import UnavailableError
from veridic_models.options import ModelOptions


def choose_device(options: ModelOptions) -> Literal["cpu", "cuda"]:
    if options.device == "cpu":
        return "cpu"
    if _has_cuda():
        return "cuda"
    if options.device == "cuda":
        raise UnavailableError("VERIDIC_DEVICE is cuda, but torch finds no GPU. Set it to auto or cpu.")
    return "cpu"


def thread_count(options: ModelOptions) -> int:
    """The setting, or else the cores that the container's quota and the process's affinity allow."""
    return options.threads or int(cpu_count())


def int8_saturates() -> bool:
    """Whether 8-bit products overflow their 16-bit sums, as they do on x86 without VNNI."""
    return bool(__cpu_features__.get("SSE2") and not __cpu_features__.get("AVX512VNNI"))


def has_bfloat16() -> bool:
    return bool(__cpu_features__.get("AVX512BF16"))


def describe_device(options: ModelOptions) -> str:
    if choose_device(options) == "cuda":
        import torch

        return f"{torch.cuda.get_device_name()}, half precision"
    vnni = ", VNNI" if __cpu_features__.get("AVX512VNNI") else ""
    return f"CPU, {thread_count(options)} of {os.cpu_count()} cores, int8{vnni}"


def _has_cuda() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
