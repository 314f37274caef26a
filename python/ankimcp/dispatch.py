"""Running a request: one action, or a `multi` of them in order."""

from .errors import ActionError, Unavailable
from .host import Host
from .registry import ACTIONS, Access, Json

# The refusal of `revision`. Nothing more of its batch runs.
CHANGED = "the collection has changed"


def answer(host: Host, request: Json) -> Json:
    """Run one request and wrap its outcome in AnkiConnect's envelope."""
    try:
        # If the collection cannot be opened or backed up, a batch fails as a whole.
        wanted = accesses(request)
        if wanted - {"manages"}:
            host.collection()
        if "writes" in wanted:
            host.before_write()
    except Exception as error:
        return failure(host, error)
    return _attempt(host, request)


def accesses(request: Json) -> set[Access]:
    """What a request may do to the collection."""
    if request.get("action") == "multi":
        return {access for item in request["params"]["actions"] for access in accesses(item)}
    action = ACTIONS.get(request.get("action", ""))
    return {action.access} if action else set()


def failure(host: Host, error: Exception) -> Json:
    """An error that is no refusal of this request, but stands in the way of any, has a `fault`."""
    fault = error if isinstance(error, Unavailable) else host.explain(error)
    if fault:
        return {"result": None, "error": str(fault), "fault": "unavailable"}
    return {"result": None, "error": str(error) or type(error).__name__}


def run_batch(host: Host, requests: list[Json]) -> list[Json]:
    outcomes: list[Json] = []
    for request in requests:
        is_stopped = outcomes and outcomes[-1]["error"] == CHANGED
        outcomes.append(outcomes[-1] if is_stopped else _attempt(host, request))
    return outcomes


def _attempt(host: Host, request: Json) -> Json:
    try:
        return {"result": _run(host, request.get("action", ""), request.get("params") or {}), "error": None}
    except Exception as error:
        return failure(host, error)


def _run(host: Host, name: str, params: Json) -> object:
    action = ACTIONS.get(name)
    if action is None:
        raise ActionError("unsupported action")
    if action.access == "manages":
        return action.run(host, **params)
    try:
        return action.run(host.collection(), **params)
    finally:
        if action.access == "writes":
            host.after_write()
