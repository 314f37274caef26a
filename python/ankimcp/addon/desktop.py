"""Carrying out a request in a running Anki, as Anki's own operations are."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from itertools import groupby
from typing import TypeVar

from anki.collection import Collection, OpChanges
from aqt import gui_hooks, mw
from aqt.operations import QueryOp

from ..dispatch import accesses, answer, failure
from ..errors import ActionError, Unavailable
from ..registry import Json
from .editors import OpenNotes, save_typing
from .main_thread import on_main, quietly, settle
from .menu import Switch
from .readiness import Busy, Readiness
from .redraw import Redraw
from .tool_call import ToolCall

T = TypeVar("T")

DEFAULT_PATIENCE_MS = 4000
BUSY_WAIT_SECONDS = 10
EDITOR_WAIT_SECONDS = 2
CLOSING_WAIT_SECONDS = 60
# Like writes, these get Anki's progress window when they take long, since they hold the collection.
SLOW_READS = {"fitFsrs", "exportNotes", "exportPackage"}


class Desktop:
    """Takes one request at a time, on that request's thread. It is the host of the GUI actions and sync."""

    def __init__(self, switch: Switch) -> None:
        self.redraw = Redraw()
        self._switch = switch
        self._readiness = Readiness()
        self._turn = threading.Lock()
        self._operating = threading.Lock()
        self._deadline = 0.0
        self._call: ToolCall | None = None
        gui_hooks.profile_will_close.append(self._let_operation_end)

    def answer(self, request: Json) -> list[Json]:
        """Run `actions` in order. One that cannot begin within `patienceMs` is refused, and never runs.

        The requests of a tool call that writes share a `call`. One with no actions says that it is over.
        """
        actions, call_id = request["actions"], request.get("call")
        if not actions:
            if call_id:
                mw.taskman.run_on_main(quietly(self.redraw.soon))
            return []
        patience = request.get("patienceMs", DEFAULT_PATIENCE_MS) / 1000
        deadline = time.monotonic() + patience
        if self._switch.is_paused:
            return self._refuse(actions, "ankimcp is paused in Anki. Its entry in the Tools menu resumes it.")
        if not self._turn.acquire(timeout=patience):
            return self._refuse(actions, "Anki is busy with an earlier request. Try again in a moment.")
        try:
            self._deadline = deadline
            outcomes: list[Json] = []
            for is_managed, group in groupby(actions, key=_is_managed):
                run = list(group)
                outcomes += [answer(self, each) for each in run] if is_managed else self._batch(run, call_id)
            return outcomes
        finally:
            self._turn.release()

    def on_screen(self, work: Callable[[], T], intrudes: bool = True) -> T:
        """Run `work` on the main thread, with the windows up to date."""
        if intrudes:
            self.save_typing()

        def run() -> T:
            self.redraw.now()
            return work()

        return self._when_ready(run, intrudes)

    def operate(self, work: Callable[[Collection], T], intrudes: bool = False) -> T:
        """Run `work` off the main thread, in turn with Anki's own operations."""
        return self._when_ready(lambda: self._start(work, with_progress=intrudes), intrudes).result()

    def afterwards(self, work: Callable[[], object], changes: OpChanges) -> None:
        """Finish an operation on the main thread, however long that takes to get, and redraw at once."""

        def run() -> None:
            work()
            self.redraw.add(changes)
            self.redraw.now(editors_too=True)

        mw.taskman.run_on_main(quietly(run))

    def save_typing(self) -> None:
        on_main(save_typing, self._deadline).wait(EDITOR_WAIT_SECONDS)

    def _start(
        self,
        work: Callable[[Collection], T],
        with_progress: bool,
        then: Callable[[], object] = lambda: None,
    ) -> Future[T]:
        """On the main thread, begin an operation. `then` runs there too, once it is over."""
        result: Future[T] = Future()
        outcome: Future[T] = Future()

        def run(col: Collection) -> None:
            with self._operating:
                settle(result, lambda: work(col))

        def finish(error: Exception | None) -> None:
            if error:
                result.set_exception(error)
            quietly(then)()
            settle(outcome, lambda: result.result(timeout=0))

        # A CollectionOp would redraw after each request, and a tool call may make many.
        operation = QueryOp(parent=mw, op=run, success=finish).failure(finish)
        (operation.with_progress("ankimcp") if with_progress else operation).run_in_background()
        # A plain read need not wait for the main thread again.
        return outcome if with_progress else result

    def collection(self) -> Collection:
        raise ActionError("unsupported action")

    def before_write(self) -> None:
        """Writes have a ToolCall as their host."""

    def after_write(self) -> None:
        """Writes have a ToolCall as their host."""

    def explain(self, error: Exception) -> Unavailable | None:
        return None

    def _batch(self, actions: list[Json], call_id: object) -> list[Json]:
        request = {"action": "multi", "params": {"actions": actions}}
        try:
            writes = "writes" in accesses(request)
            # Also for the reads before a write, so that the journal has what was typed.
            if writes or call_id:
                self.save_typing()
            reply = self._when_ready(lambda: self._start_batch(request, call_id, writes), writes).result()
        except Exception as error:
            reply = failure(self, error)
        return reply["result"] or [reply] * len(actions)

    def _start_batch(self, request: Json, call_id: object, writes: bool) -> Future[Json]:
        call = self._call_for(call_id)
        if not writes:
            is_slow = any(item["action"] in SLOW_READS for item in request["params"]["actions"])
            return self._start(lambda _: answer(call, request), with_progress=is_slow)
        notes = OpenNotes()

        def write(col: Collection) -> Json:
            notes.remember(col)
            reply = answer(call, request)
            notes.pass_on_changes(col)
            return reply

        def show() -> None:
            if changes := call.take_changes():
                self.redraw.add(changes)
            if notes.need_redraw:
                self.redraw.now(editors_too=True)
            elif not call_id:
                self.redraw.soon()
            notes.show_changes()

        return self._start(write, with_progress=True, then=show)

    def _call_for(self, call_id: object) -> ToolCall:
        if not call_id:
            return ToolCall(None, mw.col)
        if not self._call or self._call.id != call_id:
            self._call = ToolCall(call_id, mw.col)
        self._call.require_same(mw.col)
        return self._call

    def _when_ready(self, work: Callable[[], T], intrudes: bool) -> T:
        def attempt() -> T:
            self._readiness.check(intrudes)
            return work()

        give_up = min(self._deadline, time.monotonic() + BUSY_WAIT_SECONDS)
        while True:
            try:
                return on_main(attempt, self._deadline)
            except Busy:
                if time.monotonic() > give_up:
                    raise
                time.sleep(0.02)

    def _refuse(self, actions: list[Json], reason: str) -> list[Json]:
        return [failure(self, Unavailable(reason))] * len(actions)

    def _let_operation_end(self) -> None:
        """Anki would close the collection under it."""
        if self._operating.acquire(timeout=CLOSING_WAIT_SECONDS):
            self._operating.release()


def _is_managed(request: Json) -> bool:
    # A batch within a batch is refused by this host, which has no collection to give.
    return request["action"] == "multi" or accesses(request) == {"manages"}
