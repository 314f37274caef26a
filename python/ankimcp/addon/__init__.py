"""Our add-on: hosts the actions inside desktop Anki. This file must load in any version of Anki."""

import traceback

OLDEST_ANKI = "25.02"


def load() -> None:
    from anki.buildinfo import version

    from . import menu, state_file

    try:
        if _numbers(version) < _numbers(OLDEST_ANKI):
            problem = f"ankimcp needs Anki {OLDEST_ANKI} or later, and this is {version}"
        else:
            from .start import start

            return start()
    except Exception as error:
        # Anki shows its error box for whatever is written to stderr.
        print(traceback.format_exc())
        problem = f"ankimcp could not start: {error}"
    menu.add_notice(problem)
    state_file.write_problem(problem)
    return None


def _numbers(version: str) -> "list[int]":
    return [int(part[:2]) for part in version.split(".")[:2]]
