"""Spreading a large table's work over threads, without changing any result."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]


def serial(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    return [function(item) for item in items]


@contextmanager
def mapper_over(threads: int) -> Iterator[Mapper]:
    """A `map` that deals all items out at once, since a task may last only 0.1 ms."""

    def parallel(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        hands = range(1, min(threads, len(items)))
        others = [pool.submit(serial, function, items[hand::threads]) for hand in hands]
        results: list[Any] = [None] * len(items)
        results[::threads] = serial(function, items[::threads])
        for hand, other in zip(hands, others, strict=True):
            results[hand::threads] = other.result()
        return results

    with ThreadPoolExecutor(threads) as pool:
        yield parallel if threads > 1 else serial
