"""Keeps glibc's allocator from holding memory that has been given up. Others lack the calls."""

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
    """Compiling a policy, or dropping small indexes, leaves holes that nothing large fits."""
    if malloc_trim := getattr(_libc, "malloc_trim", None):
        malloc_trim(0)
