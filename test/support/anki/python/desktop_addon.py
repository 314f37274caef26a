"""An add-on that runs a test's Python on Anki's UI thread, with `mw` and `col` in scope.

Beside our own add-on, it also answers the actions that only tests may have.
"""

import json
import sys
from concurrent.futures import Future
from pathlib import Path

from aqt import mw

from .side_door import listen, run_code


def take_test_actions():
    """Out of the table again, so that the server under test is offered only what is shipped."""
    table = sys.modules["ankimcp.registry"].ACTIONS
    shipped = set(table)
    from . import connect_actions  # noqa: F401

    return {name: table.pop(name) for name in set(table) - shipped}


TEST_ACTIONS = take_test_actions() if "ankimcp.registry" in sys.modules else {}


def run_action(action, params):
    if action == "testPython":
        return run_code(params["code"], mw=mw, col=mw.col)
    return TEST_ACTIONS[action].run(mw.col, **params)


def reply_to(line):
    outcome = Future()

    def run():
        try:
            outcome.set_result({"result": run_action(**json.loads(line)), "error": None})
        except Exception as error:
            outcome.set_result({"result": None, "error": str(error)})

    mw.taskman.run_on_main(run)
    return json.dumps(outcome.result()).encode() + b"\n"


# Anki would show these in its error box.
mw.errors_shown = []
mw.errorHandler.onTimeout = lambda: mw.errors_shown.append(mw.errorHandler.pool)

Path(__file__).with_name("port").write_text(str(listen(reply_to)))
