from pathlib import Path

from anki.collection import Collection

from ..collection_file import CollectionFile
from ..dispatch import answer
from ..registry import ACTIONS, Json, manages, reads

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
    return [answer(file, request) for request in actions]


@reads("getActiveProfile")
def get_active_profile(col: Collection) -> str:
    """A profile is named after the folder that holds its collection."""
    return Path(col.path).parent.name


@reads("getProfiles")
def get_profiles(col: Collection) -> list[str]:
    return [get_active_profile(col)]
