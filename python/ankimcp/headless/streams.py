import os
from typing import BinaryIO


def take_stdout() -> BinaryIO:
    """Return the real stdout, and send whatever else is printed from now on to stderr."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return replies
