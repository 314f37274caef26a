from __future__ import annotations

import json
import secrets
from contextlib import suppress
from importlib import import_module

from anki.buildinfo import version as anki_version
from aqt import mw

from .. import actions  # noqa: F401
from . import gui, queue, state_file, sync  # noqa: F401
from .desktop import Desktop
from .menu import Switch
from .server import Server


def keep_awake() -> None:
    """macOS slows down a program whose window is hidden, which Anki's is while its user chats."""
    # Anki has this helper from 25.09, and it is None on other systems.
    with suppress(ImportError, AttributeError):
        import_module("aqt._macos_helper").macos_helper.disable_appnap()


def start() -> None:
    version = json.loads((state_file.FOLDER / "manifest.json").read_bytes())["human_version"]
    # After a crash the file stays, and another program may get the port. That one would not know the proof.
    token, proof = secrets.token_hex(32), secrets.token_hex(16)
    server = Server(token)
    state_file.write(version=version, anki=anki_version, port=server.port, token=token, proof=proof)
    mw.app.aboutToQuit.connect(state_file.remove)
    keep_awake()
    desktop = Desktop(Switch())
    server.start(
        lambda request: {
            "outcomes": desktop.answer(request),
            "proof": proof,
            "isLoggedIn": sync.is_logged_in(),
        }
    )
