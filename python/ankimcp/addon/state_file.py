"""The file by which a server on this computer finds the add-on. Only the user can read it."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path

# Goes up when a server and an add-on can no longer work together. New actions do not need that.
PROTOCOL = 2

FOLDER = Path(__file__).parent.parent
# Anki keeps this folder when it updates the add-on.
USER_FILES = FOLDER / "user_files"
FILE = USER_FILES / "link.json"


def write(**state: object) -> None:
    USER_FILES.mkdir(exist_ok=True)
    draft = FILE.with_suffix(".part")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump({"protocol": PROTOCOL, **state}, file)
    draft.replace(FILE)


def write_problem(problem: str) -> None:
    with suppress(OSError):
        write(problem=problem)


def remove() -> None:
    with suppress(OSError):
        FILE.unlink()
