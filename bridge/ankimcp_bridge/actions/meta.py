import os
import sys
from itertools import groupby
from pathlib import Path

from anki.buildinfo import version as anki_version
from anki.collection import Collection

from ..collection_file import CollectionFile
from ..dispatch import answer, failure, prepare
from ..errors import Unavailable
from ..lookup import database
from ..registry import ACTIONS, Json, manages, reads
from ..upkeep import refresh_statistics

API_VERSION = 6


@manages("version")
def version(_file: CollectionFile) -> int:
    return API_VERSION


@manages("apiReflect")
def api_reflect(_file: CollectionFile, scopes: list[str], actions: list[str] | None = None) -> Json:
    if "actions" not in scopes:
        return {"scopes": []}
    asked = sorted(ACTIONS) if actions is None else actions
    return {"scopes": ["actions"], "actions": [name for name in asked if name in ACTIONS]}


@manages("multi")
def multi(file: CollectionFile, actions: list[Json]) -> list[Json]:
    # If the file cannot be opened or backed up, the batch fails as a whole.
    accesses = {ACTIONS[name].access for request in actions if (name := request.get("action")) in ACTIONS}
    if accesses - {"manages"}:
        col = prepare(file, writing="writes" in accesses)
        if "writes" in accesses:
            refresh_statistics(col)
    replies: list[Json] = []
    for name, run in groupby(actions, key=lambda request: request.get("action")):
        if name == "addNote":
            replies += _in_one_transaction(file, list(run))
        else:
            replies += [answer(file, request) for request in run]
    return replies


def _in_one_transaction(file: CollectionFile, requests: list[Json]) -> list[Json]:
    """Saving each note to disk by itself takes most of the time of adding it."""
    replies: list[Json] = []

    def run_all() -> None:
        for request in requests:
            replies.append(answer(file, request))
            # SQLite may have dropped the earlier notes too.
            if "fault" in replies[-1]:
                raise Unavailable(replies[-1]["error"])

    try:
        database(file.open()).transact(run_all)
    except Exception as error:
        return [failure(file, error)] * len(requests)
    return replies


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


@reads("getActiveProfile")
def get_active_profile(col: Collection) -> str:
    """A profile is named after the folder that holds its collection."""
    return Path(col.path).parent.name


@reads("getProfiles")
def get_profiles(col: Collection) -> list[str]:
    return [get_active_profile(col)]
