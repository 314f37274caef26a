"""An add-on that runs a test's Python on Anki's UI thread, with `mw` and `col` in scope."""

import json
from concurrent.futures import Future
from pathlib import Path

from aqt import mw

from .side_door import listen, run_code


def reply_to(line):
    outcome = Future()

    def run():
        try:
            result = run_code(json.loads(line)["params"]["code"], mw=mw, col=mw.col)
            outcome.set_result({"result": result, "error": None})
        except RuntimeError as error:
            outcome.set_result({"result": None, "error": str(error)})

    mw.taskman.run_on_main(run)
    return json.dumps(outcome.result()).encode() + b"\n"


Path(__file__).with_name("port").write_text(str(listen(reply_to)))
