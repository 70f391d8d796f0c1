"""Compiling kernels with numba, and caching them where they cannot go stale or be mixed up."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from threadpoolctl import threadpool_info

from fuzzyrules.files import cache_folder
from fuzzyrules.sources import fingerprint


def kernel(
    function: Callable[..., Any] | None = None, /, *, allocates: bool = True, **options: Any
) -> Any:
    """`numba.njit`, releasing the GIL, with a disk cache for each processor type and version.

    numba's own cache misses an edit to a callee or constant in another file, and two processor
    types that compile at once on a shared file system can claim the same entry.

    A kernel that makes no array may say `allocates=False`, which spares it reference counting.
    """
    if function is None:
        return partial(kernel, allocates=allocates, **options)
    if not allocates:
        options["_nrt"] = False
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    folder = _cache_folder(function.__module__)
    if folder and hasattr(dispatcher, "enable_caching"):  # absent under NUMBA_DISABLE_JIT
        settings = vars(numba.config)
        configured, settings["CACHE_DIR"] = settings["CACHE_DIR"], str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            settings["CACHE_DIR"] = configured
    return dispatcher


def thread_count() -> int:
    """The threads that a fit may use: the lowest of the OpenMP, BLAS and numba limits."""
    limits = [pool["num_threads"] for pool in threadpool_info()]
    return max(1, min([vars(numba.config)["NUMBA_NUM_THREADS"], *limits]))


@cache
def _cache_folder(module: str) -> Path | None:
    return cache_folder(_processor(), fingerprint(module))


@cache
def _processor() -> str:
    features = llvm.get_host_cpu_features().flatten()
    return f"{llvm.get_host_cpu_name()}-{hashlib.sha256(features.encode()).hexdigest()[:8]}"
