from anki.collection import Collection

from .collection_file import CollectionFile
from .errors import ActionError, Unavailable, storage_fault
from .registry import ACTIONS, Json


def answer(file: CollectionFile, request: Json) -> Json:
    """Run one request and wrap its outcome in AnkiConnect's envelope."""
    try:
        result = _run(file, request.get("action", ""), request.get("params") or {})
    except Exception as error:
        return failure(file, error)
    return {"result": result, "error": None}


def failure(file: CollectionFile, error: Exception) -> Json:
    """An error that is no refusal of this request, but stands in the way of any, has a `fault`."""
    fault = error if isinstance(error, Unavailable) else storage_fault(error, file.path)
    if fault:
        return {"result": None, "error": str(fault), "fault": "unavailable"}
    return {"result": None, "error": str(error) or type(error).__name__}


def _run(file: CollectionFile, name: str, params: Json) -> object:
    action = ACTIONS.get(name)
    if action is None:
        raise ActionError("unsupported action")
    if action.access == "manages":
        return action.run(file, **params)
    return action.run(prepare(file, writing=action.access == "writes"), **params)


def prepare(file: CollectionFile, writing: bool) -> Collection:
    col = file.open()
    if not hasattr(col.sched, "get_queued_cards"):
        _switch_scheduler(file, col)
    if writing:
        file.back_up_daily()
        file.writes += 1
    return col


def _switch_scheduler(file: CollectionFile, col: Collection) -> None:
    """Move to the current scheduler, as desktop Anki does, unless that would force a one-way sync."""
    if col.sched_ver() == 1:
        # Anki also says so when it cannot read its settings.
        file.check_integrity()
        raise Unavailable(
            f"{file.path} still uses Anki's first scheduler. Open it in desktop Anki and accept the update."
        )
    file.back_up_daily()
    col.set_v3_scheduler(True)
