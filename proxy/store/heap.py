"""Keeps glibc's allocator from holding memory that indexes have given up. Others lack the calls."""

import ctypes

_M_ARENA_MAX = -8
_libc = ctypes.CDLL(None)


def share() -> None:
    """Each thread gets a heap that keeps its peak size: 90 MB more at a million memories.

    Under the GIL, threads gain nothing from heaps of their own.
    """
    if mallopt := getattr(_libc, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def trim() -> None:
    """Small indexes leave holes that no large one fits, so the pages go back to the system."""
    if malloc_trim := getattr(_libc, "malloc_trim", None):
        malloc_trim(0)
