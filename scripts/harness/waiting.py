"""Waiting for a condition instead of for a time."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 120


def wait_for(attempt: Callable[[], T | None], complaint: Callable[[], str]) -> T:
    """Returns the first true value of `attempt`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := attempt()):
        if time.monotonic() > deadline:
            raise TimeoutError(complaint())
        time.sleep(0.05)
    return value
