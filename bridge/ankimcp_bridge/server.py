"""One JSON request per line on stdin, one reply per line on stdout, in order."""

import json
import sys
from pathlib import Path
from typing import BinaryIO

import anki.lang

from . import actions  # noqa: F401
from .collection_file import CollectionFile
from .dispatch import answer


def main(replies: BinaryIO) -> None:
    anki.lang.set_lang("en_US")
    file = CollectionFile(Path(sys.argv[1]))
    for line in sys.stdin.buffer:
        replies.write(reply_to(file, line))
        replies.flush()
    file.close()


def reply_to(file: CollectionFile, line: bytes) -> bytes:
    return json.dumps(answer(file, json.loads(line)), separators=(",", ":")).encode() + b"\n"
