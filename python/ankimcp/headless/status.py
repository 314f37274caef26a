import os
import sys

from anki.buildinfo import version as anki_version

from ..registry import Json, manages
from .collection_file import CollectionFile


@manages("engineVersion")
def engine_version(_file: CollectionFile) -> str:
    return anki_version


@manages("engineStatus")
def engine_status(file: CollectionFile) -> Json:
    file.open()
    return {
        "version": anki_version,
        "python": sys.executable,
        "pid": os.getpid(),
        "backups": str(file.backups.folder),
    }


@manages("releaseCollection")
def release_collection(file: CollectionFile) -> None:
    """Let other programs have the file. The next action opens it again."""
    file.close()
