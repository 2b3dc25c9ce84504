"""Work through many rows a block at a time, on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

CACHE = 2**17  # a block of this many numbers stays in a core's own cache
MEMORY = 2**22  # no block holds many more numbers than this
MOST_THREADS = 8  # each thread holds a block, so this bounds the memory

T = TypeVar("T")
_libraries = cache(ThreadpoolController)
_cores = cache(cpu_count)


def blocks(n: int, size: int) -> list[slice]:
    """Cut n rows into equal slices of at most `size` rows, and at least one."""
    count = -(-n // max(size, 1))
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def map_blocks(work: Callable[[slice], T], n: int, size: int) -> list[T]:
    """Call `work` on each block of rows, and return the results in order."""
    if n <= max(size, 1):
        return [work(slice(0, n))]
    # A thread per block beats letting BLAS spread each product over the cores.
    with (
        _libraries().limit(limits=1, user_api="blas"),
        ThreadPoolExecutor(threads := min(_cores(), MOST_THREADS)) as pool,
    ):
        rounds = -(-n // (max(size, 1) * threads))  # as many blocks for each thread, so that none waits
        return list(pool.map(work, blocks(n, -(-n // (rounds * threads)))))
