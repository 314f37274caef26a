"""Requests arrive on threads of their own, and Anki's windows may be touched only on its main thread."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable
from concurrent import futures
from typing import TypeVar

from aqt import mw

from ..errors import Unavailable

T = TypeVar("T")


def on_main(work: Callable[[], T], deadline: float) -> T:
    """Run `work` there and wait for it. If it has not begun by the deadline, it never will."""
    outcome: futures.Future[T] = futures.Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            settle(outcome, work)

    mw.taskman.run_on_main(run)
    futures.wait([outcome], timeout=max(deadline - time.monotonic(), 1))
    if outcome.cancel():
        raise Unavailable("Anki is not responding. Bring it to the front, and try again.")
    return outcome.result()


def settle(outcome: futures.Future[T], work: Callable[[], T]) -> None:
    """Hand any failure to whoever waits, since Anki would show it in its error box."""
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)
    except BaseException as panic:
        outcome.set_exception(Unavailable(f"Anki's engine has failed ({panic}). Restart Anki."))


def quietly(work: Callable[[], object]) -> Callable[[], None]:
    """Wrap a callback that nobody waits for, so that its failure is only printed."""

    def run() -> None:
        try:
            work()
        except Exception:
            print(traceback.format_exc())

    return run
