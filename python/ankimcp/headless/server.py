"""One JSON request per line on stdin, one reply per line on stdout, in order.

A request is `{action, params}` and a reply `{result, error}`. A reply may also have `wrote`, when
there is something new to sync, and `fault`: "unavailable", or "crashed" just before the bridge exits.
"""

import argparse
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

import anki.lang

from .. import actions  # noqa: F401
from ..dispatch import answer
from ..registry import Json
from . import status, sync  # noqa: F401
from .collection_file import CollectionFile

# How long an action may go on once the server is gone.
GRACE_SECONDS = 5


def main(replies: BinaryIO) -> None:
    parser = argparse.ArgumentParser(prog="ankimcp.headless")
    parser.add_argument("collection", type=Path)
    parser.add_argument("--create", action="store_true", help="create the collection if it is missing")
    arguments = parser.parse_args()
    anki.lang.set_lang("en_US")
    file = CollectionFile(arguments.collection, arguments.create)

    requests: SimpleQueue[bytes] = SimpleQueue()
    # Ctrl+C reaches the whole process group, and the server still needs us for its last sync.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: requests.put(b""))
    threading.Thread(target=_read_requests, args=[requests], daemon=True).start()
    try:
        while line := requests.get():
            _serve(file, line, replies)
    finally:
        file.close()
    # A normal exit would wait for a media sync, which simply resumes next time.
    os._exit(0)


def _read_requests(requests: SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        # A line without its end was cut short by the server's death.
        if line.endswith(b"\n"):
            requests.put(line)
    requests.put(b"")
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def _serve(file: CollectionFile, line: bytes, replies: BinaryIO) -> None:
    try:
        reply = reply_to(file, line)
    except BaseException as panic:
        # After a panic in Anki's Rust code every call fails, closing included.
        replies.write(_encode({"result": None, "error": str(panic), "fault": "crashed"}))
        replies.flush()
        os._exit(1)
    replies.write(reply)
    replies.flush()


def reply_to(file: CollectionFile, line: bytes) -> bytes:
    writes = file.writes
    reply = answer(file, json.loads(line))
    if file.writes > writes:
        reply["wrote"] = True
    return _encode(reply)


def _encode(reply: Json) -> bytes:
    return json.dumps(reply, separators=(",", ":")).encode() + b"\n"
