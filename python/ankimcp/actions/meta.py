from __future__ import annotations

from pathlib import Path

from anki.collection import Collection

from ..dispatch import CHANGED, run_batch
from ..errors import ActionError
from ..host import Host
from ..lookup import database
from ..registry import ACTIONS, Json, manages, reads

API_VERSION = 6


@manages("version")
def version(_host: Host) -> int:
    return API_VERSION


@manages("apiReflect")
def api_reflect(_host: Host, scopes: list[str], actions: list[str] | None = None) -> Json:
    if "actions" not in scopes:
        return {"scopes": []}
    asked = sorted(ACTIONS) if actions is None else actions
    return {"scopes": ["actions"], "actions": [name for name in asked if name in ACTIONS]}


@manages("multi")
def multi(host: Host, actions: list[Json]) -> list[Json]:
    return run_batch(host, actions)


@reads("revision")
def revision(col: Collection, expected: str | None = None) -> str:
    """A value that moves with every change. At the head of a batch, `expected` guards all that follows."""
    # The count starts again when the file is opened, and the time misses what plain SQL does.
    now = str(database(col).scalar("select total_changes() || ' ' || mod from col"))
    if expected not in (None, now):
        raise ActionError(CHANGED)
    return now


@reads("getActiveProfile")
def get_active_profile(col: Collection) -> str:
    """A profile is named after the folder that holds its collection."""
    return Path(col.path).parent.name
